package dev.landfall.internal.embedding;

import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.executor.RunState;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.runtime.JvmServices;
import dev.landfall.internal.runtime.TopologyRuntime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.utils.Utils;

/**
 * Executors that one engine instance hosts by itself. Their batches never pass through the engine.
 */
public final class InProcessTopology implements AutoCloseable {
  public static final RunMode MODE = new RunMode.Embedded(Locality.ONE_JVM);

  private final TopologyRuntime runtime;
  private final NativeBridge bridge;

  /** Upstream first. */
  private final List<Executor> executors = new ArrayList<>();

  private InProcessTopology(Plan plan, Predicate<ExecutorSpec> isHere) {
    runtime = new TopologyRuntime(plan, new RunState(plan, MODE), new JvmServices());
    bridge = new NativeBridge(plan);
    for (Component component : plan.components()) {
      for (ExecutorSpec spec : component.executors().stream().filter(isHere).toList()) {
        Executor executor =
            runtime.executor(
                spec,
                record -> runtime.inboxes().deliver(record, record.task()),
                bridge.asExecutorData());
        executor.bypassEngine();
        executors.add(executor);
      }
    }
  }

  /** Starts a whole topology. */
  public static InProcessTopology ofAll(Plan plan) {
    return new InProcessTopology(plan, spec -> true);
  }

  /**
   * Starts one of the tasks of a component of {@link SingleComponentTopology}, with its input spout
   * and output bolt.
   */
  public static InProcessTopology ofTask(Submission submission, String id, int index, int tasks) {
    SingleComponentTopology.checkTasks(submission, id, tasks);
    if (index >= tasks) {
      throw new IllegalStateException(
          "There is state for task index %d of \"%s\", which now has %d tasks. Restore it with as many as before."
              .formatted(index, id, tasks));
    }
    try {
      // Each instance has its own metrics consumers.
      return new InProcessTopology(
          Plan.of(submission.resized(tasks)),
          spec -> spec.index() == index || Utils.isSystemId(spec.component()));
    } catch (InvalidTopologyException e) {
      throw new IllegalStateException("It was valid when the program was built", e);
    }
  }

  public NativeBridge bridge() {
    return bridge;
  }

  public RunState state() {
    return runtime.state();
  }

  /**
   * Works off the input, which has ended, and shuts down. {@code emitOutput} must drain the output
   * bolts.
   */
  public void finish(Runnable emitOutput) throws InterruptedException {
    if (runtime.isShutDown()) {
      return;
    }
    // A user's spout never ends, so with one this is called only when the job is being stopped.
    if (runtime.plan().components().stream()
        .noneMatch(each -> NativeInput.isOwnSpout(runtime.plan(), each))) {
      bridge.awaitEnd(() -> executors.stream().allMatch(Executor::isCaughtUp), emitOutput);
    }
    close();
    runtime.state().throwIfFailed();
  }

  @Override
  public void close() {
    runtime.shutDown();
    runtime.awaitExecutors();
  }
}
