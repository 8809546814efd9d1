package dev.landfall.beam.internal.embedding;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.internal.runtime.BeamRuntime;
import dev.landfall.beam.internal.runtime.Deployment;
import dev.landfall.beam.internal.runtime.ExecutorAdapter;
import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.internal.embedding.NativeBridge;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.beam.sdk.state.ValueState;
import org.jspecify.annotations.Nullable;

/**
 * The input spout or output bolt of a topology whose other components are transforms of their own.
 */
final class RuntimeExecutorSource implements ExecutorSource {
  private static final long serialVersionUID = 1L;

  private final Deployment deployment;
  private transient @Nullable BeamRuntime runtime;

  RuntimeExecutorSource(Deployment deployment) {
    this.deployment = deployment;
  }

  @Override
  public void setUp() {
    runtime = deployment.acquire();
  }

  @Override
  public void tearDown() {
    if (runtime != null) {
      runtime.close();
      runtime = null;
    }
  }

  @Override
  public NativeBridge enter(int task, ValueState<Long> calls) {
    calls.write(adapter(task).countCall(task, Objects.requireNonNullElse(calls.read(), 0L)));
    return adapter(task).bridge();
  }

  @Override
  public void receive(SequencedBatch batch, int task, Runnable emitOutput)
      throws InterruptedException {
    adapter(task).receive(batch, task, emitOutput);
  }

  @Override
  public void ship(int task, Consumer<SequencedBatch> out) {
    adapter(task).ship(out);
  }

  @Override
  public boolean mayWait() {
    return !deployment.isDirectRunner();
  }

  /**
   * The start signal's source never ends, so this comes only when the pipeline is being drained.
   */
  @Override
  public void finish(int task, Runnable emitOutput) {
    emitOutput.run();
  }

  private ExecutorAdapter adapter(int task) {
    return requireNonNull(runtime).adapterOf(task);
  }
}
