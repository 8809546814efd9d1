package dev.landfall.flink.internal;

import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.supervisor.Supervisor;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * The input of an operator that has no other, such as a spout's. It has no splits and emits
 * nothing. It ends only on a cluster, once the topology has been killed and this TaskManager's
 * workers have exited.
 */
public final class KeepAliveSource<T> implements Source<T, SourceSplit, Boolean> {
  private static final long serialVersionUID = 1L;

  private final @Nullable PackedPlan onCluster;

  private KeepAliveSource(@Nullable PackedPlan onCluster) {
    this.onCluster = onCluster;
  }

  public static <T> SingleOutputStreamOperator<T> addTo(
      StreamExecutionEnvironment env,
      @Nullable PackedPlan run,
      TypeInformation<T> type,
      String name) {
    return env.fromSource(
        new KeepAliveSource<>(run != null && run.mode().isOnCluster() ? run : null),
        WatermarkStrategy.noWatermarks(),
        name,
        type);
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<T, SourceSplit> createReader(SourceReaderContext context) {
    return new Reader<>(
        onCluster == null ? new CompletableFuture<>() : Supervisor.of(onCluster).termination());
  }

  @Override
  public SplitEnumerator<SourceSplit, Boolean> createEnumerator(
      SplitEnumeratorContext<SourceSplit> context) {
    return new Enumerator();
  }

  @Override
  public SplitEnumerator<SourceSplit, Boolean> restoreEnumerator(
      SplitEnumeratorContext<SourceSplit> context, Boolean state) {
    return new Enumerator();
  }

  @Override
  public SimpleVersionedSerializer<SourceSplit> getSplitSerializer() {
    return new Constant<>(() -> "none");
  }

  @Override
  public SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
    return new Constant<>(true);
  }

  private record Constant<T>(T value) implements SimpleVersionedSerializer<T> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(T ignored) {
      return new byte[0];
    }

    @Override
    public T deserialize(int version, byte[] bytes) {
      return value;
    }
  }

  private static final class Reader<T> implements SourceReader<T, SourceSplit> {
    private final CompletableFuture<Void> end;

    Reader(CompletableFuture<Void> end) {
      this.end = end;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<T> output) {
      return end.isDone() ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return end;
    }

    @Override
    public List<SourceSplit> snapshotState(long checkpoint) {
      return List.of();
    }

    @Override
    public void start() {}

    @Override
    public void addSplits(List<SourceSplit> splits) {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {}
  }

  private static final class Enumerator implements SplitEnumerator<SourceSplit, Boolean> {
    @Override
    public Boolean snapshotState(long checkpoint) {
      return true;
    }

    @Override
    public void start() {}

    @Override
    public void handleSplitRequest(int subtask, @Nullable String runtime) {}

    @Override
    public void addSplitsBack(List<SourceSplit> splits, int subtask) {}

    @Override
    public void addReader(int subtask) {}

    @Override
    public void close() {}
  }
}
