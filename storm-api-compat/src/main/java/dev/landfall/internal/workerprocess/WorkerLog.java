package dev.landfall.internal.workerprocess;

import dev.landfall.internal.link.TopologySettings;
import dev.landfall.internal.secrets.RedactingAppender;
import dev.landfall.internal.secrets.Redaction;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.ConfigurationSource;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.util.NetUtils;
import org.apache.storm.Config;
import org.slf4j.LoggerFactory;

/**
 * The log of a worker process: no secrets, what its code prints, and the levels of {@code
 * set_log_level}. Thread safe.
 */
final class WorkerLog {
  /**
   * Names the worker's own file. The supervisor leaves it out if its TaskManager has no folder of
   * logs.
   */
  private static final String FILE_PROPERTY = "landfall.log.file";

  /** For each logger that has been changed, its own earlier level, if it had one. */
  private final Map<String, Optional<Level>> originals = new HashMap<>();

  private Map<String, Level> applied = Map.of();
  private TopologySettings settings = TopologySettings.AS_SUBMITTED;

  void install() {
    RedactingAppender.install();
    if (System.getProperty(FILE_PROPERTY) == null) {
      PrintStream out = System.out;
      System.setOut(LineStream.to(line -> out.println(Redaction.apply(line))));
      System.setErr(LineStream.to(line -> out.println(Redaction.apply(line))));
    } else {
      System.setOut(LineStream.to(LoggerFactory.getLogger("STDOUT")::info));
      System.setErr(LineStream.to(LoggerFactory.getLogger("STDERR")::info));
    }
  }

  /** Log4j would drop all of its settings without a word, and log nothing but errors. */
  static void requireSettingsIn(Map<String, Object> conf) {
    if (conf.get(Config.TOPOLOGY_LOGGING_CONFIG_FILE) instanceof String names) {
      for (String name : names.split(",", -1)) {
        if (ConfigurationSource.fromUri(NetUtils.toURI(name.strip())) == null) {
          throw new IllegalArgumentException(
              "%s names %s, which is not there. Give a file of each TaskManager's machine, or classpath:NAME for one in the jar."
                  .formatted(Config.TOPOLOGY_LOGGING_CONFIG_FILE, name));
        }
      }
    }
  }

  synchronized void follow(TopologySettings latest) {
    settings = latest;
    applyLevels();
  }

  /** Also ends the levels whose time is up, so call it now and then. */
  synchronized void applyLevels() {
    Map<String, Level> wanted = new HashMap<>();
    settings
        .presentLogLevels()
        .forEach(
            (logger, level) ->
                wanted.put(
                    logger.equalsIgnoreCase("ROOT") ? LogManager.ROOT_LOGGER_NAME : logger,
                    Level.toLevel(level.get_target_log_level(), Level.INFO)));
    if (wanted.equals(applied)
        || !(LogManager.getContext(false) instanceof LoggerContext context)) {
      return;
    }
    Configuration log = context.getConfiguration();
    originals.forEach(
        (logger, level) ->
            level.ifPresentOrElse(
                own -> log.getLoggerConfig(logger).setLevel(own), () -> log.removeLogger(logger)));
    originals.clear();
    wanted.forEach(
        (logger, level) -> {
          LoggerConfig nearest = log.getLoggerConfig(logger);
          if (nearest.getName().equals(logger)) {
            originals.put(logger, Optional.of(nearest.getLevel()));
            nearest.setLevel(level);
          } else {
            originals.put(logger, Optional.empty());
            log.addLogger(logger, new LoggerConfig(logger, level, true));
          }
        });
    applied = wanted;
    context.updateLoggers();
  }
}
