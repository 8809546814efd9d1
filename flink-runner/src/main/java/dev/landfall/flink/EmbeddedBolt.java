package dev.landfall.flink;

import dev.landfall.flink.internal.SingleComponentOperator;
import dev.landfall.flink.internal.embedding.InputState;
import dev.landfall.flink.internal.embedding.OutputEmitter;
import dev.landfall.flink.internal.flinkapi.FlinkInternals;
import dev.landfall.flink.internal.values.RecordFields;
import dev.landfall.internal.embedding.Embedding;
import dev.landfall.internal.embedding.SingleComponentTopology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.OutputTag;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.topology.IComponent;

/**
 * A Storm bolt as an operator, with one task for each subtask. Its default stream is the main
 * output. It gets its ticks, and may emit and ack from threads of its own.
 *
 * <p>Input that the bolt has not acked is stored in each checkpoint and replayed on restore, and
 * what it emits before an ack is ahead of that ack in the checkpoint. So processing is at least
 * once. The bolt's own fields are not stored. Input that it fails is replayed three times, and then
 * the job fails. Records have no timestamps. Wrong use throws {@link IllegalArgumentException}.
 */
public final class EmbeddedBolt {
  private final String id;
  private final IComponent bolt;
  private final Map<String, Object> conf = new HashMap<>();
  private final List<OutputTag<?>> sideOutputs = new ArrayList<>();
  private GlobalStreamId source = SingleComponentTopology.defaultSource();
  private List<String> inputFields = List.of();
  private boolean hasAcks = true;

  private EmbeddedBolt(String id, IComponent bolt) {
    this.id = id;
    this.bolt = bolt;
  }

  /**
   * Embeds an {@code IRichBolt}, {@code IBasicBolt} or {@code IWindowedBolt}.
   *
   * @param id the bolt's component id and the operator's name
   */
  public static EmbeddedBolt of(String id, IComponent bolt) {
    return new EmbeddedBolt(id, bolt);
  }

  /**
   * Sets the fields of the bolt's tuples. They are picked by name from a POJO or a Row with names,
   * and name the fields of any other type in order. By default they are all the type's own.
   */
  public EmbeddedBolt withInputFields(String... fields) {
    inputFields = List.of(fields);
    return this;
  }

  /** Sets the source that tuples show. By default it is the default stream of "input". */
  public EmbeddedBolt withSource(String component, String stream) {
    source = new GlobalStreamId(component, stream);
    return this;
  }

  /** Adds to the topology conf. Message timeouts are off unless it turns them on. */
  public EmbeddedBolt withConf(Map<String, Object> conf) {
    this.conf.putAll(conf);
    return this;
  }

  /** Makes the stream that has the tag's id a side output. Streams without one are dropped. */
  public EmbeddedBolt withSideOutput(OutputTag<?> stream) {
    sideOutputs.add(stream);
    return this;
  }

  /** For a bolt that never acks. A failure then loses the input that it was working on. */
  public EmbeddedBolt withoutAcks() {
    hasAcks = false;
    return this;
  }

  /**
   * Adds the operator behind {@code input}. Behind a grouping with a number of tasks, it has that
   * parallelism.
   *
   * @param type of the default stream's records, or {@code Types.VOID} if that is not wanted
   */
  public <I, O> SingleOutputStreamOperator<O> applyTo(
      DataStream<I> input, TypeInformation<O> type) {
    List<String> fields = new RecordFields<>(input.getType()).orAll(inputFields);
    Embedding embedding = SingleComponentTopology.bolt(id, bolt, conf, hasAcks, source, fields);
    OutputEmitter emitter =
        OutputEmitter.of(embedding, id, type, sideOutputs, input.getExecutionEnvironment());
    return SingleComponentOperator.bolt(
        input,
        id,
        embedding,
        new InputState<>(source.get_componentId(), input, fields, FlinkInternals.isRouted(input)),
        emitter,
        type);
  }
}
