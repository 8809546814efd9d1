package dev.landfall.beam.internal.pipeline;

import dev.landfall.beam.internal.runtime.SequencedBatch;
import java.util.List;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/** Sends one signal, which starts every bolt task with or without input. */
final class StartSource extends StationSource {
  private static final long serialVersionUID = 1L;

  StartSource(DeploymentKey key) {
    super(key);
  }

  @Override
  public List<StartSource> split(int wanted, PipelineOptions options) {
    return List.of(this);
  }

  @Override
  public UnboundedReader<SequencedBatch> createReader(
      PipelineOptions options, @Nullable Mark mark) {
    return new Reader(options, mark) {
      @Override
      @Nullable SequencedBatch next() throws InterruptedException {
        if (calls++ == 0) {
          return SequencedBatch.SIGNAL;
        }
        Thread.sleep(
            deployment.isDirectRunner()
                ? 1
                : OWN_THREAD_WAIT_MILLIS); // A runner asks again at once.
        return null;
      }
    };
  }
}
