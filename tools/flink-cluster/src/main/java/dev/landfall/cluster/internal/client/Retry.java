package dev.landfall.cluster.internal.client;

import dev.landfall.internal.launch.Engine;
import java.time.Duration;
import java.time.Instant;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/** Repeats requests while a cluster does not answer, as during the failover of a JobManager. */
final class Retry {
  private static final Duration LIMIT = Duration.ofMinutes(5);
  private static final Duration RETRY = Duration.ofSeconds(2);

  /** Requests that are safe to repeat. */
  interface Step {
    void run() throws TException;
  }

  private Retry() {}

  static void untilAnswered(Step step) throws TException {
    Instant deadline = Instant.now().plus(LIMIT);
    while (true) {
      try {
        step.run();
        return;
      } catch (Engine.Unanswered e) {
        if (Instant.now().isAfter(deadline)) {
          throw e;
        }
        Utils.sleep(RETRY.toMillis());
      }
    }
  }
}
