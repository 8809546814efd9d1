package dev.landfall.beam.internal.embedding;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.internal.embedding.InProcessTopology;
import dev.landfall.internal.embedding.NativeBridge;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.runtime.RuntimeRegistry;
import dev.landfall.internal.runtime.TopologyRuntime;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gives each task an {@link InProcessTopology} of its own. They live while this JVM has an instance
 * of the function: each instance holds a runtime without executors, whose shutdown closes them.
 */
final class InProcessExecutorSource implements ExecutorSource {
  private static final long serialVersionUID = 1L;

  private static final class RunningTask {
    final InProcessTopology topology;
    long calls;

    RunningTask(InProcessTopology topology, long calls) {
      this.topology = topology;
      this.calls = calls;
    }
  }

  private static final class RunningTasks {
    final Map<Integer, RunningTask> byIndex = new ConcurrentHashMap<>();

    RunningTasks(TopologyRuntime owner) {
      owner.afterShutDown(() -> byIndex.values().forEach(task -> task.topology.close()));
    }
  }

  private final PackedPlan plan;
  private final SerializableFunction<Integer, InProcessTopology> starter;
  private transient @Nullable TopologyRuntime runtime;
  private transient @Nullable RunningTasks tasks;

  InProcessExecutorSource(
      PackedPlan plan, SerializableFunction<Integer, InProcessTopology> starter) {
    this.plan = plan;
    this.starter = starter;
  }

  @Override
  public void setUp() {
    TopologyRuntime held = RuntimeRegistry.acquire(plan, 0);
    runtime = held;
    tasks = held.engineState().get(RunningTasks.class, () -> new RunningTasks(held));
  }

  @Override
  public void tearDown() {
    TopologyRuntime held = runtime;
    runtime = null;
    if (held != null) {
      RuntimeRegistry.release(held);
    }
  }

  @Override
  public NativeBridge enter(int task, ValueState<Long> calls) {
    long stored = Objects.requireNonNullElse(calls.read(), 0L);
    RunningTask running = tasks().get(task);
    if (running == null || running.calls != stored) {
      // After a rollback the task starts afresh, as it would in a new Storm worker.
      if (running != null) {
        running.topology.close();
      }
      running = new RunningTask(requireNonNull(starter.apply(task)), stored);
      tasks().put(task, running);
    }
    calls.write(++running.calls);
    return running.topology.bridge();
  }

  @Override
  public void receive(SequencedBatch batch, int task, Runnable emitOutput) {
    throw new IllegalStateException(
        "The batches of an in-process topology never pass through the pipeline");
  }

  @Override
  public void ship(int task, Consumer<SequencedBatch> out) {
    topologyOf(task).state().throwIfFailed();
  }

  @Override
  public boolean mayWait() {
    return true;
  }

  @Override
  public void finish(int task, Runnable emitOutput) throws InterruptedException {
    topologyOf(task).finish(emitOutput);
  }

  private InProcessTopology topologyOf(int task) {
    return requireNonNull(tasks().get(task)).topology;
  }

  private Map<Integer, RunningTask> tasks() {
    return requireNonNull(tasks).byIndex;
  }
}
