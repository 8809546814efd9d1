package dev.landfall.beam.internal.pipeline;

import dev.landfall.beam.internal.runtime.BeamRuntime;
import dev.landfall.beam.internal.runtime.Deployment;
import dev.landfall.beam.internal.runtime.PollTimers;
import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.beam.internal.station.Envelope;
import java.io.IOException;
import java.io.Serializable;
import java.util.NoSuchElementException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.DelegateCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A source that reads from this JVM's {@link BeamRuntime}. Storm has no event time, so the
 * watermark follows the clock, which also keeps the bolts' timers alive, until the executors have
 * shut down.
 *
 * <p>Savepoints hold the subclasses in their serialized form, which names this class too. So the
 * three class names and their fields must stay.
 */
abstract class StationSource extends UnboundedSource<SequencedBatch, StationSource.Mark> {
  private static final long serialVersionUID = 1L;

  /** A reader that has a subtask to itself holds up only a checkpoint by waiting. */
  static final long OWN_THREAD_WAIT_MILLIS = 50;

  /** How many calls the reader has counted. It holds no data: a spout replays by Storm's acks. */
  record Mark(long calls) implements UnboundedSource.CheckpointMark, Serializable {
    @Override
    public void finalizeCheckpoint() {}
  }

  final DeploymentKey key;
  private transient @Nullable Deployment found;

  StationSource(DeploymentKey key) {
    this.key = key;
  }

  private Deployment deploymentIn(PipelineOptions options) {
    if (found == null) {
      found = key.find(options);
    }
    return found;
  }

  @Override
  public Coder<SequencedBatch> getOutputCoder() {
    return Envelope.CODER;
  }

  @Override
  public Coder<Mark> getCheckpointMarkCoder() {
    return DelegateCoder.of(VarLongCoder.of(), Mark::calls, Mark::new);
  }

  /** Runners close and recreate readers at will, so a reader keeps nothing that matters. */
  abstract class Reader extends UnboundedReader<SequencedBatch> {
    final Deployment deployment;
    final BeamRuntime runtime;
    long calls;

    private @Nullable SequencedBatch current;
    private Instant time = Instant.now();
    private boolean isEnded;
    private boolean isClosed;

    Reader(PipelineOptions options, @Nullable Mark mark) {
      deployment = deploymentIn(options);
      runtime = deployment.isDirectRunner() ? deployment.borrow() : deployment.acquire();
      calls = mark == null ? 0 : mark.calls();
    }

    abstract @Nullable SequencedBatch next() throws InterruptedException;

    @Override
    public boolean start() throws IOException {
      return advance();
    }

    @Override
    public boolean advance() throws IOException {
      time = PollTimers.notBefore(time);
      isEnded = runtime.isShutDown();
      runtime.throwIfFailed();
      try {
        current = isEnded ? null : next();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        current = null;
      }
      return current != null;
    }

    @Override
    public SequencedBatch getCurrent() {
      if (current == null) {
        throw new NoSuchElementException();
      }
      return current;
    }

    @Override
    public Instant getCurrentTimestamp() {
      return time;
    }

    @Override
    public Instant getWatermark() {
      return isEnded ? BoundedWindow.TIMESTAMP_MAX_VALUE : time;
    }

    @Override
    public Mark getCheckpointMark() {
      return new Mark(calls);
    }

    @Override
    public StationSource getCurrentSource() {
      return StationSource.this;
    }

    @Override
    public void close() {
      if (!isClosed && !deployment.isDirectRunner()) {
        isClosed = true;
        runtime.close();
      }
    }
  }
}
