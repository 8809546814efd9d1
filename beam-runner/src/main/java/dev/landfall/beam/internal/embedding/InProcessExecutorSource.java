package dev.landfall.beam.internal.embedding;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.internal.embedding.InProcessTopology;
import dev.landfall.internal.embedding.NativeBridge;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * An {@link InProcessTopology} for each task. They live while this JVM has an instance of the
 * function.
 */
final class InProcessExecutorSource implements ExecutorSource {
  private static final long serialVersionUID = 1L;

  private static final class Live {
    final InProcessTopology topology;
    long calls;

    Live(InProcessTopology topology, long calls) {
      this.topology = topology;
      this.calls = calls;
    }
  }

  private static final class Lease {
    final Map<Integer, Live> byTask = new ConcurrentHashMap<>();
    int holders;
  }

  private static final Map<UUID, Lease> LEASES = new HashMap<>();

  private final UUID transform = UUID.randomUUID();
  private final SerializableFunction<Integer, InProcessTopology> starter;
  private transient @Nullable Lease lease;

  InProcessExecutorSource(SerializableFunction<Integer, InProcessTopology> starter) {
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
    held.byTask.values().forEach(live -> live.topology.close());
  }

  @Override
  public NativeBridge enter(int task, ValueState<Long> calls) {
    long stored = Objects.requireNonNullElse(calls.read(), 0L);
    Live live = requireNonNull(lease).byTask.get(task);
    if (live == null || live.calls != stored) {
      // After a rollback the task starts afresh, as it would in a new Storm worker.
      if (live != null) {
        live.topology.close();
      }
      live = new Live(requireNonNull(starter.apply(task)), stored);
      lease.byTask.put(task, live);
    }
    calls.write(++live.calls);
    return live.topology.bridge();
  }

  @Override
  public void receive(SequencedBatch batch, int task, Runnable pump) {
    throw new IllegalStateException("An island's batches never pass through the pipeline");
  }

  @Override
  public void ship(int task, Consumer<SequencedBatch> out) {
    topology(task).state().throwIfFailed();
  }

  @Override
  public boolean mayWait() {
    return true;
  }

  @Override
  public void finish(int task, Runnable pump) throws InterruptedException {
    topology(task).finish(pump);
  }

  private InProcessTopology topology(int task) {
    return requireNonNull(requireNonNull(lease).byTask.get(task)).topology;
  }
}
