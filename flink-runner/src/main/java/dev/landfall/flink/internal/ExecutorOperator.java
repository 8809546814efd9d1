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
import dev.landfall.internal.transport.BackChannel;
import dev.landfall.internal.transport.Parcel;
import dev.landfall.internal.transport.ParcelQueue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  private record Address(int edge, int task) {
    Address(Parcel parcel) {
      this(parcel.edge(), parcel.task());
    }
  }

  private final PackedPlan packed;
  private final Wiring wiring;

  /** Both by edge and receiving task. */
  private final Map<Address, List<OutputTag<Parcel>>> forwardOutputs = new HashMap<>();

  private final Map<Address, OutputTag<Parcel>> backOutputs = new HashMap<>();
  private final ParcelQueue backParcels = new ParcelQueue();

  private @Nullable Host host;
  private @Nullable Executor executor;

  ExecutorOperator(
      StreamOperatorParameters<Parcel> parameters,
      PackedPlan packed,
      Wiring wiring,
      @Nullable Intake<I> intake,
      @Nullable Outflow outflow) {
    super(parameters, intake, outflow);
    this.packed = packed;
    this.wiring = wiring;
  }

  @Override
  Seam startExecutors() {
    // A program may change its environment after it has added the topology.
    JobRequirements.requireAlignedCheckpoints(jobSettings());
    TaskInfo subtask = getRuntimeContext().getTaskInfo();
    host = Hosts.acquire(packed, subtask.getAttemptNumber());
    Plan plan = host.plan();

    Seam seam = new Seam(plan);
    executor = host.executor(wiring.executor(plan, subtask), new Feedback(), seam.asExecutorData());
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
    backParcels.drainTo(
        parcel ->
            emit(
                backOutputs.computeIfAbsent(
                    new Address(parcel), unused -> wiring.back(plan, parcel)),
                parcel));
    requireNonNull(executor)
        .ship(
            parcel ->
                forwardOutputs
                    .computeIfAbsent(new Address(parcel), unused -> wiring.forward(plan, parcel))
                    .forEach(tag -> emit(tag, parcel)));
  }

  @Override
  void awaitEnd() throws InterruptedException {
    Plan plan = requireNonNull(host).plan();
    Component component = plan.component(requireNonNull(executor).spec().component());
    // A spout's input ends only when the job is being stopped, and it would never be idle.
    // A steered run's input ends only after its tasks have been closed.
    if (!packed.isSteered() && !Inlets.isOwnSpout(plan, component)) {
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

  private final class Feedback implements BackChannel {
    @Override
    public void send(Parcel parcel) {
      backParcels.add(parcel);
      postMail();
    }

    @Override
    public boolean isFull() {
      return backParcels.isFull();
    }
  }
}
