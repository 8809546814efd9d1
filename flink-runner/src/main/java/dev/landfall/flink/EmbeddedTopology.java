package dev.landfall.flink;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.FlinkJob;
import dev.landfall.flink.internal.JobRequirements;
import dev.landfall.flink.internal.JobTranslator;
import dev.landfall.flink.internal.embedding.InputState;
import dev.landfall.flink.internal.embedding.OutputEmitter;
import dev.landfall.flink.internal.values.RecordFields;
import dev.landfall.internal.embedding.Embedding;
import dev.landfall.internal.embedding.FieldNames;
import dev.landfall.internal.embedding.NativeOutput;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.OutputTag;
import org.apache.storm.generated.StormTopology;

/**
 * A whole topology inside a native job, with streams as its inputs and outputs. It becomes the same
 * operators as under {@link FlinkTopologies}. If it has no spout left, it ends when its inputs end.
 *
 * <p>An input record is stored in each checkpoint until its tuple tree is complete, and replayed on
 * restore. A spout is acked when a checkpoint holds the outputs of its tree. So whatever bolts
 * anchor is delivered at least once. Input whose tree fails is replayed three times, and then the
 * job fails. Wrong use throws {@link IllegalArgumentException}.
 */
public final class EmbeddedTopology {
  private record Source(String spout, DataStream<?> records, List<String> fields) {}

  private final String name;
  private final Map<String, Object> conf;
  private final StormTopology topology;
  private final List<Source> sources = new ArrayList<>();
  private final Map<String, List<OutputTag<?>>> outputs = new LinkedHashMap<>();
  private boolean isAtMostOnce;

  private EmbeddedTopology(String name, Map<String, Object> conf, StormTopology topology) {
    this.name = name;
    this.conf = conf;
    this.topology = topology;
  }

  /**
   * Takes what {@code StormSubmitter} would. The name, which is in the operators' uids, must be
   * unique in the job.
   */
  public static EmbeddedTopology of(String name, Map<String, Object> conf, StormTopology topology) {
    return new EmbeddedTopology(name, conf, topology);
  }

  /**
   * Lets {@code records} stand in for a spout, with that spout's tasks. The topology may also lack
   * a spout of that id; the input then has one task.
   *
   * @param fields as in {@link EmbeddedBolt#withInputFields}, but by default those of the spout
   */
  public EmbeddedTopology withInput(String spout, DataStream<?> records, String... fields) {
    sources.add(new Source(spout, records, List.of(fields)));
    return this;
  }

  /** Makes an output of the component's stream that has the tag's id, such as {@code default}. */
  public EmbeddedTopology withOutput(String component, OutputTag<?> stream) {
    outputs.computeIfAbsent(component, unused -> new ArrayList<>()).add(stream);
    return this;
  }

  /**
   * Allows a topology without ackers, and spouts without checkpoints. A failure then loses tuples.
   */
  public EmbeddedTopology atMostOnce() {
    isAtMostOnce = true;
    return this;
  }

  /** Adds the topology to {@code env}, whose checkpoints must be set up already. */
  public Streams addTo(StreamExecutionEnvironment env) {
    Embedding embedding = new Embedding(name, conf, topology, isAtMostOnce);
    Map<String, JobTranslator.Input<?>> inputs = new LinkedHashMap<>();
    sources.forEach(
        source ->
            inputs.put(
                source.spout(),
                connect(embedding, source.spout(), source.records(), source.fields())));
    Map<String, OutputEmitter> emitters = new HashMap<>();
    outputs.forEach(
        (component, tags) ->
            emitters.put(
                NativeOutput.boltOf(component),
                OutputEmitter.of(embedding, component, Types.VOID, tags, env)));
    FlinkJob.requireCheckpoints(embedding, env);
    JobRequirements.requireNoRescaling(env.getConfiguration());
    if (env.getCheckpointConfig().isUnalignedCheckpointsEnabled()
        || env.getConfiguration().get(ExecutionOptions.RUNTIME_MODE)
            != RuntimeExecutionMode.STREAMING) {
      throw new IllegalArgumentException(
          "A topology needs the streaming mode, and aligned checkpoints if any. Set the environment up so.");
    }
    return new Streams(
        JobTranslator.translate(embedding.plan(), env, inputs, emitters), Map.copyOf(outputs));
  }

  private static <T> JobTranslator.Input<T> connect(
      Embedding embedding, String spout, DataStream<T> records, List<String> named) {
    List<String> fields =
        new RecordFields<>(records.getType())
            .orAll(named.isEmpty() ? embedding.fieldsOfSpout(spout).orElse(named) : named);
    embedding.addInput(spout, fields);
    return new JobTranslator.Input<>(records, new InputState<>(spout, records, fields, false));
  }

  /** The outputs of a topology that has been added to a job. */
  public static final class Streams {
    private final Map<String, ? extends SingleOutputStreamOperator<?>> operators;
    private final Map<String, List<OutputTag<?>>> outputs;

    private Streams(
        Map<String, ? extends SingleOutputStreamOperator<?>> operators,
        Map<String, List<OutputTag<?>>> outputs) {
      this.operators = operators;
      this.outputs = outputs;
    }

    /** Returns what {@link EmbeddedTopology#withOutput} asked for with the same arguments. */
    public <T> DataStream<T> get(String component, OutputTag<T> stream) {
      if (!outputs.getOrDefault(component, List.of()).contains(stream)) {
        throw new IllegalArgumentException(
            FieldNames.describe(component, stream.getId())
                + " is not an output. Ask for it with withOutput, before addTo.");
      }
      return requireNonNull(operators.get(NativeOutput.boltOf(component))).getSideOutput(stream);
    }
  }
}
