package dev.landfall.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.embedding.InputState;
import dev.landfall.flink.internal.embedding.OutputEmitter;
import dev.landfall.flink.internal.flinkapi.FlinkInternals;
import dev.landfall.internal.embedding.NativeBridge;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.jspecify.annotations.Nullable;

/**
 * An operator whose work is done by executors, on their own threads. They call {@link #postMail}
 * when they have output, and Flink's thread then runs {@link #emitOutput}. A barrier never waits
 * for them.
 */
abstract class HostingOperator<I, O> extends FlinkInternals.Operator<I, O>
    implements BoundedOneInput {
  private static final long serialVersionUID = 1L;

  private final MailSignal mail;
  private final @Nullable InputState<I> inputState;
  private final @Nullable OutputEmitter emitter;
  private @Nullable NativeBridge bridge;
  private boolean hasEnded;

  HostingOperator(
      StreamOperatorParameters<O> parameters,
      @Nullable InputState<I> inputState,
      @Nullable OutputEmitter emitter) {
    super(parameters);
    this.inputState = inputState;
    this.emitter = emitter;
    mail = new MailSignal(parameters.getMailboxExecutor(), this::readMail);
  }

  abstract NativeBridge startExecutors();

  /**
   * Emits the batch records that the executors have for other operators, or throws if one has
   * failed.
   */
  abstract void ship();

  /** Works off the input, which has ended. */
  abstract void awaitEnd() throws InterruptedException;

  @Override
  public final void initializeState(StateInitializationContext context) throws Exception {
    if (inputState != null) {
      inputState.initialize(
          context.getOperatorStateStore(),
          getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks());
    }
  }

  @Override
  public final void open() throws Exception {
    bridge = startExecutors();
    bridge.output().onReady(this::postMail);
    if (inputState != null) {
      inputState.replay(bridge.input());
    }
  }

  @Override
  protected void process(I record) throws InterruptedException {
    requireNonNull(inputState).accept(record, bridge().input(), this::emitOutput);
  }

  @Override
  public final void prepareSnapshotPreBarrier(long checkpoint) {
    if (emitter != null) {
      emitter.seal(checkpoint);
    }
  }

  @Override
  public final void snapshotState(StateSnapshotContext context) throws Exception {
    if (inputState != null) {
      inputState.snapshot(bridge().input());
    }
  }

  @Override
  public final void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    if (emitter != null) {
      emitter.complete(checkpoint);
    }
  }

  @Override
  public final void endInput() throws InterruptedException {
    awaitEnd();
    hasEnded = true;
    emitLastWatermark();
  }

  final NativeBridge bridge() {
    return requireNonNull(bridge);
  }

  final void emitOutput() {
    if (emitter != null) {
      emitter.drain(bridge().output(), this::emit);
    }
    ship();
  }

  final void postMail() {
    mail.post();
  }

  private void readMail() {

    if (!hasEnded) {
      emitOutput();
    }
  }
}
