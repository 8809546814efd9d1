package dev.landfall.beam.internal.embedding;

import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.internal.embedding.NativeBridge;
import java.io.Serializable;
import java.util.function.Consumer;
import org.apache.beam.sdk.state.ValueState;

/**
 * Where the executors behind a {@link BridgeFn} live. Each instance of that function has its own
 * copy.
 */
public interface ExecutorSource extends Serializable {
  void setUp();

  void tearDown();

  /**
   * Begins a call for a task, and counts it in {@code calls}, which shows when the runner has
   * rolled back.
   */
  NativeBridge enter(int task, ValueState<Long> calls);

  void receive(SequencedBatch batch, int task, Runnable emitOutput) throws InterruptedException;

  /** Outputs the task's batches for other transforms, or throws if an executor has failed. */
  void ship(int task, Consumer<SequencedBatch> out);

  /**
   * Whether a call may wait for its input to be taken, which may need other transforms to go on.
   */
  boolean mayWait();

  /** Works off the task's input, which has ended. */
  void finish(int task, Runnable emitOutput) throws InterruptedException;
}
