package dev.landfall.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.executor.Host;
import dev.landfall.internal.executor.Hosts;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.Parcel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * One subtask of a component. It feeds the executor's inbox and carries its parcels onward; the
 * component itself runs on the executor's own thread. Checkpoints hold nothing of it.
 */
final class ExecutorOperator extends FlinkInternals.Operator<Parcel, Parcel> {
  private static final long serialVersionUID = 1L;

  private final PackedPlan packed;
  private final String componentId;
  private final MailboxExecutor mailbox;

  private final Map<String, OutputTag<Parcel>> backOutputs = new HashMap<>();
  private final Queue<Parcel> backParcels = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean isMailPosted = new AtomicBoolean();

  private List<OutputTag<Parcel>> outputsByEdge = List.of();
  private @Nullable Host host;
  private @Nullable Executor executor;

  private ExecutorOperator(
      StreamOperatorParameters<Parcel> parameters, PackedPlan packed, String componentId) {
    super(parameters);
    this.packed = packed;
    this.componentId = componentId;
    mailbox = parameters.getMailboxExecutor();
  }

  @Override
  public void open() {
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
    executor =
        host.executor(component.executors().get(subtask.getIndexOfThisSubtask()), this::sendBack);
    executor.onReady(this::postMail);
  }

  @Override
  void process(Parcel parcel) throws InterruptedException {
    Executor running = requireNonNull(executor);
    if (parcel.task() != Parcel.EVERY_TASK) {
      running.receive(parcel, parcel.task(), this::ship);
      return;
    }
    for (int task : running.spec().tasks()) {
      running.receive(parcel, task, this::ship);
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

  private void postMail() {
    if (!isMailPosted.getAndSet(true)) {
      try {
        mailbox.execute(this::readMail, "ship parcels");
      } catch (java.util.concurrent.RejectedExecutionException e) {
        LOG.debug("The subtask is closing, and its executor with it", e);
      }
    }
  }

  private void readMail() {
    isMailPosted.set(false);
    ship();
  }

  /** Back parcels go first, as the outbox has sealed them first. */
  private void ship() {
    Plan plan = requireNonNull(host).plan();
    for (int left = backParcels.size(); left > 0; left--) {
      Parcel parcel = backParcels.remove();
      emit(
          backOutputs.computeIfAbsent(plan.executorOf(parcel.task()).component(), Outputs::back),
          parcel);
    }
    requireNonNull(executor).ship(parcel -> emit(outputsByEdge.get(parcel.edge()), parcel));
  }

  static final class Factory extends AbstractStreamOperatorFactory<Parcel>
      implements OneInputStreamOperatorFactory<Parcel, Parcel> {
    private static final long serialVersionUID = 1L;

    private final PackedPlan plan;
    private final String component;

    Factory(PackedPlan plan, String component) {
      this.plan = plan;
      this.component = component;
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Flink's signature.
    public <T extends StreamOperator<Parcel>> T createStreamOperator(
        StreamOperatorParameters<Parcel> parameters) {
      return (T) new ExecutorOperator(parameters, plan, component);
    }

    @Override
    public Class<ExecutorOperator> getStreamOperatorClass(ClassLoader loader) {
      return ExecutorOperator.class;
    }
  }
}
