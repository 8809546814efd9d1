package dev.landfall.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.seam.Intake;
import dev.landfall.flink.internal.seam.Outflow;
import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.executor.Host;
import dev.landfall.internal.executor.Hosts;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.seam.Inlets;
import dev.landfall.internal.seam.Seam;
import dev.landfall.internal.transport.Parcel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * One subtask of a topology's component. It feeds the executor and carries its parcels onward. Its
 * input is parcels, or for an inlet the native records.
 */
final class ExecutorOperator<I> extends HostingOperator<I, Parcel> {
  private static final long serialVersionUID = 1L;

  private final PackedPlan packed;
  private final String componentId;
  private final Map<String, OutputTag<Parcel>> backOutputs = new HashMap<>();
  private final Queue<Parcel> backParcels = new ConcurrentLinkedQueue<>();
  private List<OutputTag<Parcel>> outputsByEdge = List.of();
  private @Nullable Host host;
  private @Nullable Executor executor;

  ExecutorOperator(
      StreamOperatorParameters<Parcel> parameters,
      PackedPlan packed,
      String componentId,
      @Nullable Intake<I> intake,
      @Nullable Outflow outflow) {
    super(parameters, intake, outflow);
    this.packed = packed;
    this.componentId = componentId;
  }

  @Override
  Seam startExecutors() {
    TaskInfo subtask = getRuntimeContext().getTaskInfo();
    host = Hosts.acquire(packed, subtask.getAttemptNumber());
    Plan plan = host.plan();
    Component component = plan.component(componentId);
    if (subtask.getNumberOfParallelSubtasks() != component.executors().size()) {
      throw new IllegalStateException(
          "Flink runs \"%s\" with %d subtasks, but it has %d executors. Give the job %d slots, and do not rescale it."
              .formatted(
                  component.id(),
                  subtask.getNumberOfParallelSubtasks(),
                  component.executors().size(),
                  plan.width()));
    }
    outputsByEdge = plan.edges().stream().map(Outputs::forward).toList();
    Seam seam = new Seam(plan);
    executor =
        host.executor(
            component.executors().get(subtask.getIndexOfThisSubtask()),
            this::sendBack,
            seam.asExecutorData());
    executor.onReady(this::postMail);
    return seam;
  }

  @Override
  void process(I input) throws InterruptedException {
    Executor running = requireNonNull(executor);
    if (!(input instanceof Parcel parcel)) {
      super.process(input);
    } else if (parcel.task() != Parcel.EVERY_TASK) {
      running.receive(parcel, parcel.task(), this::pump);
    } else {
      for (int task : running.spec().tasks()) {
        running.receive(parcel, task, this::pump);
      }
    }
  }

  /** Back parcels go first, as the outbox has sealed them first. */
  @Override
  void ship() {
    Plan plan = requireNonNull(host).plan();
    for (int left = backParcels.size(); left > 0; left--) {
      Parcel parcel = backParcels.remove();
      emit(
          backOutputs.computeIfAbsent(plan.executorOf(parcel.task()).component(), Outputs::back),
          parcel);
    }
    requireNonNull(executor).ship(parcel -> emit(outputsByEdge.get(parcel.edge()), parcel));
  }

  @Override
  void awaitEnd() throws InterruptedException {
    Plan plan = requireNonNull(host).plan();
    Component component = plan.component(componentId);
    // A spout's input ends only when the job is being stopped, and it would never be idle.
    if (!component.isSpout() || Inlets.isInlet(plan, component)) {
      seam().awaitEnd(requireNonNull(executor)::isIdle, this::pump);
    }
  }

  @Override
  public void close() throws Exception {
    if (host != null) {
      Hosts.release(host);
    }
    super.close();
  }

  private void sendBack(Parcel parcel) {
    backParcels.add(parcel);
    postMail();
  }
}
