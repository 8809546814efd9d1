package dev.landfall.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.seam.Intake;
import dev.landfall.flink.internal.seam.Outflow;
import dev.landfall.internal.seam.Seam;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.jspecify.annotations.Nullable;

/**
 * An operator whose work is done by executors, on their own threads. They call {@link #postMail}
 * when they have output, and Flink's thread then runs {@link #pump}. A barrier never waits for
 * them.
 */
abstract class HostingOperator<I, O> extends FlinkInternals.Operator<I, O>
    implements BoundedOneInput {
  private static final long serialVersionUID = 1L;

  private final MailboxExecutor mailbox;
  private final AtomicBoolean isMailPosted = new AtomicBoolean();
  private final @Nullable Intake<I> intake;
  private final @Nullable Outflow outflow;
  private @Nullable Seam seam;
  private boolean hasEnded;

  HostingOperator(
      StreamOperatorParameters<O> parameters,
      @Nullable Intake<I> intake,
      @Nullable Outflow outflow) {
    super(parameters);
    this.intake = intake;
    this.outflow = outflow;
    mailbox = parameters.getMailboxExecutor();
  }

  abstract Seam startExecutors();

  /** Carries on what the executors have for Flink itself, or throws if one has failed. */
  abstract void ship();

  /** Works off the input, which has ended. */
  abstract void awaitEnd() throws InterruptedException;

  @Override
  public final void initializeState(StateInitializationContext context) throws Exception {
    if (intake != null) {
      intake.initialize(
          context.getOperatorStateStore(),
          getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks());
    }
  }

  @Override
  public final void open() throws Exception {
    seam = startExecutors();
    seam.outlets().onReady(this::postMail);
    if (intake != null) {
      intake.replay(seam.inlets());
    }
  }

  @Override
  void process(I record) throws InterruptedException {
    requireNonNull(intake).accept(record, seam().inlets(), this::pump);
  }

  @Override
  public final void prepareSnapshotPreBarrier(long checkpoint) {
    if (outflow != null) {
      outflow.seal(checkpoint);
    }
  }

  @Override
  public final void snapshotState(StateSnapshotContext context) throws Exception {
    if (intake != null) {
      intake.snapshot(seam().inlets());
    }
  }

  @Override
  public final void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    if (outflow != null) {
      outflow.complete(checkpoint);
    }
  }

  @Override
  public final void endInput() throws InterruptedException {
    awaitEnd();
    hasEnded = true;
    emitLastWatermark();
  }

  final Seam seam() {
    return requireNonNull(seam);
  }

  final void pump() {
    if (outflow != null) {
      outflow.drain(seam().outlets(), this::emit);
    }
    ship();
  }

  final void postMail() {
    if (!isMailPosted.getAndSet(true)) {
      try {
        mailbox.execute(this::readMail, "take the executors' output");
      } catch (RejectedExecutionException e) {
        LOG.debug("The subtask is closing, and its executors with it", e);
      }
    }
  }

  private void readMail() {
    isMailPosted.set(false);
    if (!hasEnded) {
      pump();
    }
  }
}
