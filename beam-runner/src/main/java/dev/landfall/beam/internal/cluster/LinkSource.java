package dev.landfall.beam.internal.cluster;

import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.beam.internal.station.Envelope;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.supervisor.OutputEndpoint;
import dev.landfall.internal.supervisor.Supervisor;
import dev.landfall.internal.transport.BatchRecord;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.DelegateCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Outputs the batches that one component sends out of the worker processes, with a split for each
 * subtask. Without a component it outputs the start signal, once for each attempt of the job. It
 * ends when the topology has been killed and this TaskManager's workers have exited.
 */
final class LinkSource extends UnboundedSource<SequencedBatch, UnboundedSource.CheckpointMark> {
  private static final long serialVersionUID = 1L;

  /** A reader has its subtask to itself, so its wait only holds up a checkpoint. */
  private static final long LEAST_WAIT_MILLIS = 50;

  /** The runner polls each reader, so the readers of a large topology wait longer. */
  private static final long WAIT_MILLIS_PER_COMPONENT = 4;

  private final PackedPlan packed;
  private final @Nullable String component;
  private final List<Integer> splits;

  LinkSource(PackedPlan packed, @Nullable String component, List<Integer> splits) {
    this.packed = packed;
    this.component = component;
    this.splits = splits;
  }

  @Override
  public List<LinkSource> split(int wanted, PipelineOptions options) {
    return splits.stream().map(split -> new LinkSource(packed, component, List.of(split))).toList();
  }

  @Override
  public UnboundedReader<SequencedBatch> createReader(
      PipelineOptions options, @Nullable CheckpointMark mark) {
    return new Reader();
  }

  @Override
  public Coder<SequencedBatch> getOutputCoder() {
    return Envelope.CODER;
  }

  @Override
  public Coder<CheckpointMark> getCheckpointMarkCoder() {
    return DelegateCoder.of(
        VarLongCoder.of(), mark -> 0L, nothing -> CheckpointMark.NOOP_CHECKPOINT_MARK);
  }

  private final class Reader extends UnboundedReader<SequencedBatch> {
    private final Supervisor supervisor = Supervisor.of(packed);
    private final CompletableFuture<Void> termination = supervisor.termination();
    private final long waitNanos =
        TimeUnit.MILLISECONDS.toNanos(
            Math.max(
                LEAST_WAIT_MILLIS,
                WAIT_MILLIS_PER_COMPONENT * supervisor.plan().components().size()));
    private Optional<OutputEndpoint> fromWorker = Optional.empty();
    private SequencedBatch current = SequencedBatch.SIGNAL;

    /** The first element is the start signal, which a component's edges do not take. */
    @Override
    public boolean start() {
      if (component != null) {
        fromWorker = supervisor.openOutput(component, splits.get(0), () -> {});
      }
      return true;
    }

    /** Between batches it repeats the signal, or the runner would sleep. */
    @Override
    public boolean advance() throws IOException {
      if (termination.isDone()) {
        return false;
      }
      try {
        if (fromWorker.isEmpty()) {
          TimeUnit.NANOSECONDS.sleep(waitNanos);
          return false;
        }
        BatchRecord record = fromWorker.get().poll(waitNanos);
        current = record == null ? SequencedBatch.SIGNAL : new SequencedBatch(0, record);
        return true;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return false;
      }
    }

    @Override
    public SequencedBatch getCurrent() {
      return current;
    }

    @Override
    public Instant getCurrentTimestamp() {
      return Instant.now();
    }

    /** Storm has no event time, so the watermark only tells of the end. */
    @Override
    public Instant getWatermark() {
      return termination.isDone()
          ? BoundedWindow.TIMESTAMP_MAX_VALUE
          : BoundedWindow.TIMESTAMP_MIN_VALUE;
    }

    @Override
    public CheckpointMark getCheckpointMark() {
      return CheckpointMark.NOOP_CHECKPOINT_MARK;
    }

    @Override
    public LinkSource getCurrentSource() {
      return LinkSource.this;
    }

    @Override
    public void close() {
      fromWorker.ifPresent(OutputEndpoint::close);
    }
  }
}
