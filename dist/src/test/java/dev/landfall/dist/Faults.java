package dev.landfall.dist;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;

/** What the tests of faults on a cluster have in common. */
final class Faults {
  /** Whether {@code -Dlandfall.faults=long} asks for as many faults as the manual says. */
  static final boolean IS_LONG = "long".equals(System.getProperty("landfall.faults"));

  static final List<String> ENGINES = List.of("flink", "beam");

  private Faults() {}

  /** Waits as long as a recovery may take on a busy machine. */
  static ConditionFactory awaitRecovery(String what) {
    return await(what).atMost(Duration.ofMinutes(3));
  }

  /** Prints how long the flow took to resume, counted from a value of {@link System#nanoTime}. */
  static void report(String fault, long startNanos) {
    System.out.printf(
        "Fault: %s: flow resumed after %,d ms%n",
        fault, Duration.ofNanos(System.nanoTime() - startNanos).toMillis());
  }
}
