package dev.landfall.conformance.internal.harness;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.storm.utils.Utils;

/** Waits for conditions. The limits only end a run that hangs; no rule depends on them. */
public final class Waiting {
  private static final Duration LIMIT = Duration.ofMinutes(3);
  private static final long MIN_POLL_MILLIS = 25;
  private static final long MAX_POLL_MILLIS = 250;

  private Waiting() {}

  /** Returns when the condition holds, or fails with the description of what never happened. */
  public static void until(BooleanSupplier condition, Supplier<String> description) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > LIMIT.toNanos()) {
        throw new AssertionError(
            "Gave up after %d s of waiting for %s".formatted(LIMIT.toSeconds(), description.get()));
      }
      // A long wait polls less often, so that on a busy machine polling does not starve the
      // engines.
      long waitedMillis = Duration.ofNanos(System.nanoTime() - start).toMillis();
      Utils.sleep(Math.min(MAX_POLL_MILLIS, MIN_POLL_MILLIS + waitedMillis / 50));
    }
  }

  /** Returns the result of another thread's work, or fails with its failure. */
  public static <T> T result(Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new AssertionError(
          cause instanceof AssertionError ? cause.getMessage() : cause.toString(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
