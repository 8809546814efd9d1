package dev.landfall.cluster.internal.state;

import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.plan.Plan;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.storm.shade.com.google.common.base.Throwables;

/**
 * Starts a checkpoint when acks wait for one, and tells when none completes. It runs on the
 * JobManager. Thread safe.
 */
public final class CheckpointScheduler {
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(5);

  private final Supplier<CompletableFuture<?>> trigger;
  private final LongSupplier nanos;
  private final Duration patience;
  private long pending = -1;
  private boolean isTriggered;
  private long quietSinceNanos;
  private String lastFailure = "Flink has given no cause";

  public CheckpointScheduler(
      Plan plan, Supplier<CompletableFuture<?>> trigger, LongSupplier nanos) {
    this.trigger = trigger;
    this.nanos = nanos;
    patience =
        Collections.max(
            List.of(Confs.messageTimeout(plan.submission().conf()).dividedBy(2), LEAST_PATIENCE));
    quietSinceNanos = nanos.getAsLong();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback notes the failure.
  public void onRequest(CheckpointRequest request) {
    synchronized (this) {
      if (isTriggered || pending > request.lastTaken()) {
        return;
      }
      isTriggered = true;
    }
    trigger
        .get()
        .exceptionally(
            failure -> {
              onFailure(failure);
              return null;
            });
  }

  public synchronized void onStart(long checkpoint) {
    pending = checkpoint;
    isTriggered = false;
  }

  public synchronized void onEnd(long checkpoint, boolean hasCompleted) {
    if (checkpoint >= pending) {
      pending = -1;
    }
    if (hasCompleted) {
      quietSinceNanos = nanos.getAsLong();
    }
  }

  /** Returns an error for the topology each time that it has gone too long without a checkpoint. */
  public synchronized Optional<String> takeError() {
    long now = nanos.getAsLong();
    if (now - quietSinceNanos < patience.toNanos()) {
      return Optional.empty();
    }
    quietSinceNanos = now;
    return Optional.of(
        "No checkpoint has completed for %d seconds, so the inputs of stateful bolts are not acked. %s. Look at the job's checkpoints in Flink's UI, and at %s."
            .formatted(
                patience.toSeconds(),
                lastFailure,
                CheckpointingOptions.CHECKPOINTS_DIRECTORY.key()));
  }

  private synchronized void onFailure(Throwable failure) {
    isTriggered = false;
    lastFailure = "The last failure was " + Throwables.getRootCause(failure);
  }
}
