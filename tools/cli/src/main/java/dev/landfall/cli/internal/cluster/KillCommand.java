package dev.landfall.cli.internal.cluster;

import dev.landfall.cli.internal.program.RestoreOptions;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.remote.RemoteCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code landfall kill}. */
@Command(
    name = "kill",
    description =
        "Deactivates topologies, lets pending trees finish, and returns when they have stopped.")
final class KillCommand extends ClusterCommand {
  private static final int MAX_UNANSWERED_POLLS = 25;
  private static final Duration MAX_SILENCE = Duration.ofMinutes(2);

  @Parameters(paramLabel = "NAME", arity = "1..*", description = "The topologies' names.")
  List<String> names = new ArrayList<>();

  @Mixin WaitOption wait = new WaitOption();

  @Option(
      names = {"-i", "--ignore-errors"},
      description = "Goes on after a name that is not alive, or cannot be killed.")
  boolean ignoresErrors;

  @Option(
      names = "--savepoint",
      paramLabel = "DIR",
      description =
          "Saves the state of its stateful bolts in a new folder there, and prints that folder.")
  @Nullable String savepoints;

  @Override
  void run(RemoteCluster.Client nimbus) throws TException {
    KillOptions options = new KillOptions();
    wait.seconds().ifPresent(options::set_wait_secs);
    Map<String, Optional<String>> killed = new LinkedHashMap<>();
    List<Exception> errors = new ArrayList<>();
    for (Iterator<String> each = names.iterator();
        each.hasNext() && (ignoresErrors || errors.isEmpty()); ) {
      String name = each.next();
      try {
        Optional<String> id = idOf(nimbus, name);
        if (savepoints == null) {
          nimbus.killTopologyWithOpts(name, options);
        } else {
          System.out.println(
              nimbus.killWithSavepoint(name, options, RestoreOptions.forFlink(savepoints)));
        }
        killed.put(name, id);
      } catch (NotAliveException | Engine.Refusal e) {
        errors.add(e);
      }
    }
    try {
      for (Map.Entry<String, Optional<String>> each : killed.entrySet()) {
        awaitEnd(nimbus, each.getKey(), each.getValue(), options);
      }
    } catch (Engine.Unanswered e) {
      // A cluster in application mode ends with its job.
      System.err.println("landfall: The cluster has taken the kill, and no longer answers.");
    }
    if (!errors.isEmpty()) {
      Throwables.throwIfUnchecked(errors.get(0));
      throw (TException) errors.get(0);
    }
  }

  /** Is empty for a job that does not answer, which the kill can still end. */
  private static Optional<String> idOf(Nimbus.Iface nimbus, String name) throws TException {
    try {
      return Optional.of(nimbus.getTopologySummaryByName(name).get_id());
    } catch (Engine.Unanswered e) {
      return Optional.empty();
    }
  }

  private static void awaitEnd(
      Nimbus.Iface nimbus, String name, Optional<String> id, KillOptions options)
      throws TException {
    long answeredAtMillis = Time.currentTimeMillis();
    for (int failures = 0; ; Utils.sleep(200)) {
      try {
        TopologySummary now = nimbus.getTopologySummaryByName(name);
        if (!now.get_id().equals(id.orElse(now.get_id()))) {
          return;
        }
        if (!now.get_status().equals("KILLED")) {
          // A rebalance has put a new job in its place.
          nimbus.killTopologyWithOpts(name, options);
        }
        failures = 0;
        answeredAtMillis = Time.currentTimeMillis();
      } catch (NotAliveException e) {
        return;
      } catch (Engine.Unanswered e) {
        if (++failures > MAX_UNANSWERED_POLLS
            || (failures > 1 && Time.deltaMs(answeredAtMillis) > MAX_SILENCE.toMillis())) {
          throw e;
        }
      }
    }
  }
}
