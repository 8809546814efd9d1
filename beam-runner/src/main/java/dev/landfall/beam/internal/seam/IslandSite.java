package dev.landfall.beam.internal.seam;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.internal.station.Envelope;
import dev.landfall.internal.seam.Island;
import dev.landfall.internal.seam.Seam;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/** An {@link Island} for each task. They live while this JVM has an instance of the function. */
final class IslandSite implements Site {
  private static final long serialVersionUID = 1L;

  private static final class Live {
    final Island island;
    long calls;

    Live(Island island, long calls) {
      this.island = island;
      this.calls = calls;
    }
  }

  private static final class Lease {
    final Map<Integer, Live> byTask = new ConcurrentHashMap<>();
    int holders;
  }

  private static final Map<UUID, Lease> LEASES = new HashMap<>();

  private final UUID transform = UUID.randomUUID();
  private final SerializableFunction<Integer, Island> starter;
  private transient @Nullable Lease lease;

  IslandSite(SerializableFunction<Integer, Island> starter) {
    this.starter = starter;
  }

  @Override
  public void setUp() {
    synchronized (LEASES) {
      lease = LEASES.computeIfAbsent(transform, unused -> new Lease());
      lease.holders++;
    }
  }

  @Override
  public void tearDown() {
    Lease held = lease;
    lease = null;
    synchronized (LEASES) {
      if (held == null || --held.holders > 0) {
        return;
      }
      LEASES.remove(transform);
    }
    held.byTask.values().forEach(live -> live.island.close());
  }

  @Override
  public Seam enter(int task, ValueState<Long> calls) {
    long stored = Objects.requireNonNullElse(calls.read(), 0L);
    Live live = requireNonNull(lease).byTask.get(task);
    if (live == null || live.calls != stored) {
      // After a rollback the task starts afresh, as it would in a new Storm worker.
      if (live != null) {
        live.island.close();
      }
      live = new Live(requireNonNull(starter.apply(task)), stored);
      lease.byTask.put(task, live);
    }
    calls.write(++live.calls);
    return live.island.seam();
  }

  @Override
  public void receive(Envelope envelope, int task, Runnable pump) {
    throw new IllegalStateException("An island's batches never pass through the pipeline");
  }

  @Override
  public void ship(int task, Consumer<Envelope> out) {
    island(task).supervision().throwIfFailed();
  }

  @Override
  public boolean mayWait() {
    return true;
  }

  @Override
  public void finish(int task, Runnable pump) throws InterruptedException {
    island(task).finish(pump);
  }

  private Island island(int task) {
    return requireNonNull(requireNonNull(lease).byTask.get(task)).island;
  }
}
