package dev.landfall.internal.link;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;

/**
 * A worker's time limits, from Storm's settings for its supervisor.
 *
 * @param start until a new process must have connected
 * @param silence after which a process counts as frozen
 * @param afterCrash for the cleanup of a process that has failed
 */
public record WorkerLimits(Duration start, Duration silence, Duration afterCrash) {
  /** Nothing waits to take the worker's place, so it may take longer than on Storm. */
  private static final Duration LEAST_FOR_STOP = Duration.ofSeconds(10);

  public static WorkerLimits of(Map<String, Object> conf) {
    Function<String, Duration> seconds =
        key -> Duration.ofSeconds(ObjectReader.getInt(conf.get(key), 0));
    return new WorkerLimits(
        seconds.apply("supervisor.worker.start.timeout.secs"),
        longer(
            seconds.apply(Config.SUPERVISOR_WORKER_TIMEOUT_SECS),
            seconds.apply(Config.TOPOLOGY_WORKER_TIMEOUT_SECS)),
        seconds.apply(Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS));
  }

  /** For the cleanup at a kill, a rebalance or a cancel. */
  public Duration stop() {
    return longer(afterCrash, LEAST_FOR_STOP);
  }

  private static Duration longer(Duration a, Duration b) {
    return Collections.max(List.of(a, b));
  }
}
