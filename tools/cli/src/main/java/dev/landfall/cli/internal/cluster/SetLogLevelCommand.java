package dev.landfall.cli.internal.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.internal.remote.RemoteCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.LogLevel;
import org.apache.storm.generated.LogLevelAction;
import org.apache.storm.thrift.TException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code landfall set_log_level}. */
@Command(
    name = "set_log_level",
    description = "Changes log levels in a topology's workers, for a time or for good.")
final class SetLogLevelCommand extends ClusterCommand {
  private static final Pattern SETTING =
      Pattern.compile("([^=]+)=(?i:(OFF|FATAL|ERROR|WARN|INFO|DEBUG|TRACE|ALL))(?::(\\d{1,9}))?");

  @Parameters(paramLabel = "NAME", description = "The topology's name.")
  String name = "";

  @Option(
      names = {"-l", "--log-setting"},
      paramLabel = "LOGGER=LEVEL[:SECONDS]",
      description = "Sets a logger's level. ROOT is the root logger.")
  List<String> updates = new ArrayList<>();

  @Option(
      names = {"-r", "--remove-log-setting"},
      paramLabel = "LOGGER",
      description = "Gives a logger its own level again.")
  List<String> removals = new ArrayList<>();

  @Override
  void run(RemoteCluster.Client nimbus) throws TException {
    LogConfig changes = new LogConfig();
    for (String update : updates) {
      Matcher parts = SETTING.matcher(update);
      if (!parts.matches()) {
        throw CommandException.usage(
            "\"%s\" is no log setting. Write it as in com.example=DEBUG:30, with a level from TRACE to ERROR."
                .formatted(update));
      }
      LogLevel level = new LogLevel(LogLevelAction.UPDATE);
      level.set_target_log_level(parts.group(2).toUpperCase(Locale.ROOT));
      level.set_reset_log_level_timeout_secs(
          Integer.parseInt(requireNonNullElse(parts.group(3), "0")));
      changes.put_to_named_logger_level(parts.group(1), level);
    }
    removals.forEach(
        logger -> changes.put_to_named_logger_level(logger, new LogLevel(LogLevelAction.REMOVE)));
    if (!changes.is_set_named_logger_level()) {
      throw CommandException.usage("No change is given. Add -l LOGGER=LEVEL or -r LOGGER.");
    }
    nimbus.setLogConfig(nimbus.getTopologySummaryByName(name).get_id(), changes);
  }
}
