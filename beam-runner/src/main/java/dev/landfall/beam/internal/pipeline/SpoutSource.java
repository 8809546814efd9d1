package dev.landfall.beam.internal.pipeline;

import dev.landfall.beam.internal.runtime.ExecutorAdapter;
import dev.landfall.beam.internal.runtime.SequencedBatch;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/** Outputs the batches of a spout's executors. It splits into one source for each. */
final class SpoutSource extends StationSource {
  private static final long serialVersionUID = 1L;

  /** Short, because readers may share a thread. */
  private static final long WAIT_NANOS = 2_000_000;

  private final List<Integer> executors;

  SpoutSource(DeploymentKey key, List<Integer> executors) {
    super(key);
    this.executors = executors;
  }

  @Override
  public List<SpoutSource> split(int wanted, PipelineOptions options) {
    return executors.stream().map(id -> new SpoutSource(key, List.of(id))).toList();
  }

  @Override
  public UnboundedReader<SequencedBatch> createReader(
      PipelineOptions options, @Nullable Mark mark) {
    if (executors.size() != 1) {
      throw new IllegalStateException(
          "The runner has not split a spout's source. Give the spout one executor.");
    }
    return new Reader(options, mark) {
      /** Heartbeats, which no edge takes, keep a runner from sleeping between two batches. */
      private final boolean sendsHeartbeats = !deployment.isDirectRunner();

      private boolean hadBatch;

      @Override
      @Nullable SequencedBatch next() throws InterruptedException {
        // Not in the constructor: if that threw, nothing would close the reader.
        ExecutorAdapter adapter = runtime.adapter(executors.get(0));
        calls = adapter.countCall(adapter.firstTask(), calls);
        // The DirectRunner passes a bundle on only when the source is dry, so say that at once.
        SequencedBatch next = adapter.poll(hadBatch && !sendsHeartbeats ? 0 : waitNanos(adapter));
        hadBatch = next != null;
        return next == null && sendsHeartbeats ? SequencedBatch.SIGNAL : next;
      }

      private long waitNanos(ExecutorAdapter adapter) {
        return sendsHeartbeats && adapter.isOnlyExecutor()
            ? TimeUnit.MILLISECONDS.toNanos(OWN_THREAD_WAIT_MILLIS)
            : WAIT_NANOS;
      }
    };
  }
}
