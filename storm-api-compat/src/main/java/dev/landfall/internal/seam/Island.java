package dev.landfall.internal.seam;

import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.executor.Host;
import dev.landfall.internal.executor.Supervision;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.utils.Utils;

/**
 * Executors that one engine instance hosts by itself. Their batches never pass through the engine.
 */
public final class Island implements AutoCloseable {
  private final Host host;
  private final Seam seam;

  /** Upstream first. */
  private final List<Executor> executors = new ArrayList<>();

  private Island(Plan plan, Predicate<ExecutorSpec> isHere) {
    host = Host.standalone(plan);
    seam = new Seam(plan);
    for (Component component : plan.components()) {
      for (ExecutorSpec spec : component.executors().stream().filter(isHere).toList()) {
        Executor executor =
            host.executor(
                spec,
                parcel -> host.exchange().deliver(parcel, parcel.task()),
                seam.asExecutorData());
        executor.bypassEngine();
        executors.add(executor);
      }
    }
  }

  /** Starts a whole topology. */
  public static Island ofAll(Plan plan) {
    return new Island(plan, spec -> true);
  }

  /** Starts one of the tasks of a component of {@link Loners}, with its inlet and outlet. */
  public static Island ofTask(Submission submission, String id, int index, int tasks) {
    Loners.checkTasks(submission, id, tasks);
    if (index >= tasks) {
      throw new IllegalStateException(
          "There is state for task index %d of \"%s\", which now has %d tasks. Restore it with as many as before."
              .formatted(index, id, tasks));
    }
    try {
      // Each island has its own metrics consumers.
      return new Island(
          Plan.of(submission.resized(tasks)),
          spec -> spec.index() == index || Utils.isSystemId(spec.component()));
    } catch (InvalidTopologyException e) {
      throw new IllegalStateException("It was valid when the program was built", e);
    }
  }

  public Seam seam() {
    return seam;
  }

  public Supervision supervision() {
    return host.supervision();
  }

  /** Works off the input, which has ended, and shuts down. {@code pump} must drain the outlets. */
  public void finish(Runnable pump) throws InterruptedException {
    if (host.isShutDown()) {
      return;
    }
    // A spout of the user's has no end; it is here only if the job is being stopped.
    if (host.plan().components().stream().noneMatch(each -> Inlets.isOwnSpout(host.plan(), each))) {
      seam.awaitEnd(() -> executors.stream().allMatch(Executor::isIdle), pump);
    }
    close();
    host.supervision().throwIfFailed();
  }

  @Override
  public void close() {
    host.shutDown();
    host.awaitExecutors();
  }
}
