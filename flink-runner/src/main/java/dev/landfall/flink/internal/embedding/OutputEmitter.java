package dev.landfall.flink.internal.embedding;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.values.RecordFields;
import dev.landfall.internal.embedding.Embedding;
import dev.landfall.internal.embedding.FieldNames;
import dev.landfall.internal.embedding.NativeOutput;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.OutputTag;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Drains an operator's output bolts, and acks what has waited for a checkpoint once that is
 * complete.
 */
public final class OutputEmitter implements Serializable {
  private static final long serialVersionUID = 1L;

  /** An operator's outputs. A null tag stands for the main one. */
  public interface Target {
    <T> void emit(@Nullable OutputTag<T> tag, T record);
  }

  private record Output<T>(@Nullable OutputTag<T> tag, RecordFields.Writer<T> writer)
      implements Serializable {
    void emit(List<Object> values, Target target) {
      target.emit(tag, writer.write(values));
    }
  }

  private final String component;
  private final Map<String, Output<?>> byStream = new HashMap<>();
  private final NavigableMap<Long, NativeOutput.PendingAcks> byCheckpoint = new TreeMap<>();
  private transient NativeOutput.@Nullable PendingAcks open;

  private OutputEmitter(String component) {
    this.component = component;
  }

  /**
   * Makes outputs of the default stream, unless its type is void, and of the streams that the tags
   * name.
   */
  public static OutputEmitter of(
      Embedding embedding,
      String component,
      TypeInformation<?> type,
      List<OutputTag<?>> tags,
      StreamExecutionEnvironment env) {
    OutputEmitter emitter = new OutputEmitter(component);
    if (!type.equals(Types.VOID)) {
      emitter.add(embedding, Utils.DEFAULT_STREAM_ID, null, type, env);
    }
    tags.forEach(tag -> emitter.addSide(embedding, tag, env));
    return emitter;
  }

  public void drain(NativeOutput nativeOutput, Target target) {
    if (open == null) {
      open = new NativeOutput.PendingAcks();
    }
    nativeOutput.drain(
        (source, stream, values) -> requireNonNull(byStream.get(stream)).emit(values, target),
        open);
  }

  /** Says that all output so far is ahead of this checkpoint's barrier. */
  public void seal(long checkpoint) {
    if (open != null && !open.isEmpty()) {
      byCheckpoint.put(checkpoint, open);
      open = null;
    }
  }

  /** A checkpoint also covers those before it that failed. */
  public void complete(long checkpoint) {
    Map<Long, NativeOutput.PendingAcks> covered = byCheckpoint.headMap(checkpoint, true);
    covered.values().forEach(NativeOutput.PendingAcks::ack);
    covered.clear();
  }

  private <T> void addSide(Embedding embedding, OutputTag<T> tag, StreamExecutionEnvironment env) {
    add(embedding, tag.getId(), tag, tag.getTypeInfo(), env);
  }

  private <T> void add(
      Embedding embedding,
      String stream,
      @Nullable OutputTag<T> tag,
      TypeInformation<T> type,
      StreamExecutionEnvironment env) {
    RecordFields.Writer<T> writer =
        new RecordFields<>(type)
            .fromTuple(
                embedding.addOutput(component, stream),
                FieldNames.describe(component, stream),
                env.getConfig().getSerializerConfig());
    // A tag is usually an anonymous class, which drags its surroundings into the job.
    byStream.put(
        stream, new Output<>(tag == null ? null : new OutputTag<>(tag.getId(), type), writer));
  }
}
