package dev.landfall.beam;

import dev.landfall.beam.internal.embedding.BridgeTransforms;
import dev.landfall.beam.internal.job.Runners;
import dev.landfall.internal.embedding.Embedding;
import dev.landfall.internal.embedding.FieldNames;
import dev.landfall.internal.embedding.InProcessTopology;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Runs a whole topology inside a native pipeline. Each input stands in for the spout that its tag
 * names, with that spout's fields and tasks; if the topology lacks it, with the schema's fields and
 * one task. Inputs must be in the global window, and outputs are stamped with the processing time.
 *
 * <p>With a spout or an unbounded input, it becomes the same transforms as under {@link
 * BeamTopologies} and runs until it is cancelled. Otherwise it runs on one worker, and ends.
 *
 * <p>An input Row is kept in Beam's state until its tuple tree is complete. A spout is acked when
 * the outputs of its tree are durable. So whatever bolts anchor is delivered at least once. Input
 * whose tree fails is replayed three times, and then the bundle fails. Wrong use throws {@link
 * IllegalArgumentException}.
 */
public final class RunTopology extends PTransform<PCollectionRowTuple, PCollectionRowTuple> {
  private static final long serialVersionUID = 1L;

  private record Output(String component, String stream, Schema schema) {
    String tag() {
      return stream.equals(Utils.DEFAULT_STREAM_ID) ? component : component + "/" + stream;
    }
  }

  private final transient Map<String, Object> conf;
  private final transient StormTopology topology;
  private final transient List<Output> outputs;
  private final boolean isAtMostOnce;
  private boolean isStreaming;

  private RunTopology(
      String name,
      Map<String, Object> conf,
      StormTopology topology,
      List<Output> outputs,
      boolean isAtMostOnce) {
    super(name);
    this.conf = conf;
    this.topology = topology;
    this.outputs = outputs;
    this.isAtMostOnce = isAtMostOnce;
  }

  /** Takes what {@code StormSubmitter} would. */
  public static RunTopology of(String name, Map<String, Object> conf, StormTopology topology) {
    return new RunTopology(name, conf, topology, List.of(), false);
  }

  /**
   * Outputs a component's default stream, under the component's id. The schema picks its fields by
   * name.
   */
  public RunTopology withOutput(String component, Schema schema) {
    return withOutput(component, Utils.DEFAULT_STREAM_ID, schema);
  }

  /** Outputs a named stream, under the tag {@code component/stream}. */
  public RunTopology withOutput(String component, String stream, Schema schema) {
    return new RunTopology(
        getName(),
        conf,
        topology,
        Stream.concat(outputs.stream(), Stream.of(new Output(component, stream, schema))).toList(),
        isAtMostOnce);
  }

  /**
   * Allows a topology without ackers, and spouts without checkpoints. A failure then loses tuples.
   */
  public RunTopology atMostOnce() {
    return new RunTopology(getName(), conf, topology, outputs, true);
  }

  @Override
  public PCollectionRowTuple expand(PCollectionRowTuple input) {
    Pipeline pipeline = input.getPipeline();
    Runners.requireSupported(pipeline.getOptions());
    Embedding embedding = new Embedding(getName(), conf, topology, isAtMostOnce);
    BridgeTransforms bridges = new BridgeTransforms(embedding);
    Map<String, PCollection<Row>> inputs = new TreeMap<>(input.getAll());
    inputs.replaceAll((spout, rows) -> standIn(embedding, spout, rows));
    outputs.forEach(
        output -> bridges.addOutput(output.component(), output.stream(), output.schema()));
    Runners.requireCheckpoints(embedding, pipeline.getOptions());
    Plan plan = embedding.plan();

    // Beam has no end for transforms that wait for each other's acks, so one that is to end is one
    // transform.
    boolean ends =
        !embedding.hasSpouts()
            && inputs.values().stream()
                .allMatch(rows -> rows.isBounded() == PCollection.IsBounded.BOUNDED);
    inputs.forEach(
        (spout, rows) ->
            bridges.addInput(
                spout,
                rows.apply(
                    "(spread " + spout + ")",
                    StormGroupings.shuffle(ends ? 1 : plan.component(spout).executors().size()))));
    if (ends) {
      PackedPlan packed = new PackedPlan(plan, InProcessTopology.MODE);
      bridges.addInProcess(pipeline, packed, 1, index -> InProcessTopology.ofAll(packed.unpack()));
    } else {
      isStreaming = true;
      Runners.addTopology(plan, pipeline, bridges);
    }
    PCollectionRowTuple result = PCollectionRowTuple.empty(pipeline);
    for (Output output : outputs) {
      result = result.and(output.tag(), bridges.output(output.component(), output.stream()));
    }
    return result;
  }

  /** A pipeline may be run with other options than it was built with. */
  @Override
  public void validate(@Nullable PipelineOptions options) {
    if (options == null) {
      return;
    }
    if (isStreaming) {
      Runners.requireSupportedForTopology(options);
    } else {
      Runners.requireSupported(options);
    }
  }

  @Override
  public void populateDisplayData(DisplayData.Builder display) {
    display
        .add(
            DisplayData.item(
                "components",
                new TreeSet<>(StormCommon.allComponents(topology).keySet()).toString()))
        .add(DisplayData.item("atMostOnce", isAtMostOnce));
  }

  /** Adds the input spout, and returns the Rows with its fields in its order. */
  private static PCollection<Row> standIn(
      Embedding embedding, String spout, PCollection<Row> rows) {
    if (!rows.hasSchema()) {
      throw new IllegalArgumentException(
          "Input \"" + spout + "\" has no schema. Call setRowSchema on it.");
    }
    List<String> fields = embedding.fieldsOfSpout(spout).orElse(rows.getSchema().getFieldNames());
    int[] positions =
        FieldNames.positions(
            fields, rows.getSchema().getFieldNames(), "The schema of input \"" + spout + "\"");
    embedding.addInput(spout, fields);
    Schema schema =
        IntStream.of(positions).mapToObj(rows.getSchema()::getField).collect(Schema.toSchema());
    return rows.apply(
            "(fields of " + spout + ")",
            MapElements.into(TypeDescriptors.rows())
                .via(
                    (Row row) ->
                        Row.withSchema(schema)
                            .attachValues(
                                IntStream.of(positions).<Object>mapToObj(row::getValue).toList())))
        .setRowSchema(schema);
  }
}
