package dev.landfall.cli.internal.cluster;

import dev.landfall.internal.health.Health;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.remote.RemoteCluster;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;

/** Waits after a submit until a topology's tasks have opened, or it is clear that they cannot. */
final class StartWatch {
  private static final Duration LIMIT = Duration.ofMinutes(1);

  /** Slots that are free are taken sooner. Others may take minutes, or never come. */
  private static final Duration LIMIT_FOR_SLOTS = Duration.ofSeconds(15);

  private static final Duration POLL = Duration.ofMillis(400);

  private StartWatch() {}

  /** Returns false, having printed the cause, if the topology cannot start. */
  static boolean await(RemoteCluster.Client nimbus, String name) throws TException {
    long start = Time.currentTimeMillis();
    try {
      for (; ; Utils.sleep(POLL.toMillis())) {
        TopologySummary summary = nimbus.getTopologySummaryByName(name);
        Health health = Health.in(summary);
        if (health.hasStarted() || summary.get_status().equals("KILLED")) {
          return true;
        }
        if (health.condition() == Health.Condition.CRASHING) {
          printCannotStart(name, LatestErrors.of(nimbus, name));
          return false;
        }
        if (Time.deltaMs(start)
            > (health.condition() == Health.Condition.WAITING_FOR_SLOTS ? LIMIT_FOR_SLOTS : LIMIT)
                .toMillis()) {
          return isOnlySlow(name, health, LatestErrors.of(nimbus, name));
        }
      }
    } catch (NotAliveException ended) {
      Optional<ErrorInfo> failure = nimbus.jobFailure(name);
      failure.ifPresent(
          error ->
              System.err.printf(
                  "landfall: The job of \"%s\" has ended.%n%s%n",
                  name, LatestErrors.causes(Map.of("Flink", error.get_error()))));
      return failure.isEmpty();
    } catch (Engine.Unanswered e) {
      System.err.printf(
          "landfall: \"%s\" has been submitted, but it is not known whether it runs. %s%n",
          name, e.getMessage());
      return true;
    }
  }

  /**
   * A start that takes long to fail, such as one that waits for a connection, is no crash loop yet.
   */
  private static boolean isOnlySlow(String name, Health health, Map<String, String> errors) {
    if (errors.values().stream()
        .allMatch(error -> error.contains("NoResourceAvailableException"))) {
      System.err.printf(
          "landfall: \"%s\" is still %s. 'landfall list' shows when it runs.%n",
          name, health.condition());
      return true;
    }
    printCannotStart(name, errors);
    return false;
  }

  private static void printCannotStart(String name, Map<String, String> errors) {
    System.err.printf(
        "landfall: \"%s\" cannot start. As on Storm, it keeps trying until you kill it.%n%s%n",
        name, LatestErrors.causes(errors));
  }
}
