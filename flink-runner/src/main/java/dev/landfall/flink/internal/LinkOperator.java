package dev.landfall.flink.internal;

import dev.landfall.flink.internal.flinkapi.FlinkInternals;
import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.supervisor.InputEndpoint;
import dev.landfall.internal.supervisor.OutputEndpoint;
import dev.landfall.internal.supervisor.Supervisor;
import dev.landfall.internal.transport.BatchRecord;
import dev.landfall.internal.transport.ChunkArrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * One subtask of a cluster job. It passes batch records, as bytes, between Flink and one of the
 * worker processes of its TaskManager. It runs none of the user's code.
 */
final class LinkOperator extends FlinkInternals.Operator<BatchRecord, BatchRecord> {
  private static final long serialVersionUID = 1L;

  private final Supervisor supervisor;
  private final List<LinkId> links;
  private final MailSignal mail;
  private final Map<Integer, OutputTag<BatchRecord>> outputsByEdge = new HashMap<>();
  private Optional<InputEndpoint> toWorker = Optional.empty();
  private Optional<OutputEndpoint> fromWorker = Optional.empty();
  private boolean isFinished;

  private LinkOperator(
      StreamOperatorParameters<BatchRecord> parameters, PackedPlan packed, List<LinkId> links) {
    super(parameters);
    this.links = links;
    supervisor = Supervisor.of(packed);
    mail = new MailSignal(parameters.getMailboxExecutor(), this::ship);
  }

  /** {@code links} are at most one input and one output. */
  static OperatorFactory<BatchRecord, BatchRecord> factory(PackedPlan packed, List<LinkId> links) {
    return new OperatorFactory<>(
        LinkOperator.class, parameters -> new LinkOperator(parameters, packed, links));
  }

  @Override
  public void open() {
    TaskInfo subtask = getRuntimeContext().getTaskInfo();
    JobRequirements.requireParallelism(
        subtask, subtask.getTaskName(), supervisor.plan().workerCount());
    for (LinkId link : links) {
      if (link.isInput()) {
        toWorker = supervisor.openInput(link.component(), subtask.getIndexOfThisSubtask());
      } else {
        fromWorker =
            supervisor.openOutput(link.component(), subtask.getIndexOfThisSubtask(), mail::post);
      }
    }
  }

  @Override
  protected void process(BatchRecord record) throws InterruptedException {
    toWorker.orElseThrow().receive(record, this::ship);
  }

  @Override
  public void finish() {
    isFinished = true;
  }

  @Override
  public void close() throws Exception {
    toWorker.ifPresent(InputEndpoint::close);
    fromWorker.ifPresent(OutputEndpoint::close);
    super.close();
  }

  private void ship() throws InterruptedException {
    if (fromWorker.isPresent() && !isFinished) {
      fromWorker.get().ship(this::emitAndRecycle);
    }
  }

  /** A partitioner follows for every tuple, so Flink has serialized a chunk when emit returns. */
  private void emitAndRecycle(BatchRecord record) {
    emit(outputOf(record), record);
    ChunkArrays.recycle(record);
  }

  /** A link that belongs to no component has only its main output. */
  private @Nullable OutputTag<BatchRecord> outputOf(BatchRecord record) {
    return !links.get(0).isOfComponent()
        ? null
        : outputsByEdge.computeIfAbsent(
            record.edge(), edge -> SideOutputs.forward(supervisor.plan().edges().get(edge)));
  }
}
