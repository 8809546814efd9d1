package dev.landfall.cluster.internal.job;

import dev.landfall.cluster.internal.control.TopologyMaster;
import dev.landfall.internal.health.WorkerHealth;
import dev.landfall.internal.plan.Confs;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.storm.utils.Time;

/**
 * Holds up the savepoint of Flink's stop, with the spouts paused, until the pending trees have
 * finished or the message timeout has passed. Flink asks the coordinators before it stops any
 * source. Thread safe.
 */
final class StopDrain {
  /** More than a heartbeat, so that no tuple can hide between two workers. */
  private static final Duration STEADY = Duration.ofSeconds(2);

  private final TopologyMaster master;
  private long checkpoint = -1;
  private CompletableFuture<Void> end = CompletableFuture.completedFuture(null);
  private long startMillis;
  private long busyAtMillis;

  StopDrain(TopologyMaster master) {
    this.master = master;
  }

  /** Completes when the savepoint may be taken. */
  synchronized CompletableFuture<Void> begin(long savepoint) {
    checkpoint = savepoint;
    end = new CompletableFuture<>();
    startMillis = Time.currentTimeMillis();
    busyAtMillis = startMillis;
    master.setDraining(true);
    return end;
  }

  synchronized void tick() {
    if (end.isDone()) {
      return;
    }
    if (master.workerHealth().stream().filter(WorkerHealth::isDrained).count()
        < master.plan().workerCount()) {
      busyAtMillis = Time.currentTimeMillis();
    }
    if (Time.deltaMs(busyAtMillis) >= STEADY.toMillis()
        || Time.deltaMs(startMillis)
            >= Confs.messageTimeout(master.plan().submission().conf()).toMillis()) {
      end.complete(null);
    }
  }

  /** The job goes on, and so do its spouts. */
  synchronized void onAbort(long aborted) {
    if (aborted == checkpoint) {
      cancel();
    }
  }

  synchronized void cancel() {
    master.setDraining(false);
    end.complete(null);
  }
}
