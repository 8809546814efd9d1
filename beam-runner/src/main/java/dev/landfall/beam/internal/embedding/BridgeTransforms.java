package dev.landfall.beam.internal.embedding;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.internal.job.Runners;
import dev.landfall.beam.internal.pipeline.NativeComponents;
import dev.landfall.beam.internal.pipeline.TaskKey;
import dev.landfall.beam.internal.runtime.Deployment;
import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.beam.internal.station.Envelope;
import dev.landfall.internal.embedding.Embedding;
import dev.landfall.internal.embedding.InProcessTopology;
import dev.landfall.internal.embedding.NativeGrouping;
import dev.landfall.internal.embedding.NativeOutput;
import dev.landfall.internal.plan.PackedPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.Impulse;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.join.RawUnionValue;
import org.apache.beam.sdk.transforms.join.UnionCoder;
import org.apache.beam.sdk.transforms.windowing.DefaultTrigger;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Duration;

/** The Row inputs and outputs of one embedding, and the transforms that serve them. */
public final class BridgeTransforms implements NativeComponents {
  private final Embedding embedding;
  private final Map<String, PCollection<KV<Integer, Row>>> inputs = new LinkedHashMap<>();
  private final List<RowOutput> outputs = new ArrayList<>();
  private final Map<String, PCollection<Row>> results = new HashMap<>();

  public BridgeTransforms(Embedding embedding) {
    this.embedding = embedding;
  }

  /** Returns the schema of Rows that are keyed by task index. */
  public static Schema schemaOf(PCollection<KV<Integer, Row>> rows) {
    if (rows.getCoder() instanceof KvCoder<Integer, Row> pair
        && pair.getValueCoder() instanceof SchemaCoder<Row> coder) {
      return coder.getSchema();
    }
    throw new IllegalArgumentException(
        "The input's Rows have no schema. Call setRowSchema before the grouping.");
  }

  /** Takes Rows that are keyed by the index of one of the input spout's keys. */
  public void addInput(String inputSpout, PCollection<KV<Integer, Row>> rows) {
    if (!(rows.getWindowingStrategy().getWindowFn() instanceof GlobalWindows)) {
      throw new IllegalArgumentException(
          "The input has %s, but a Storm task sees one stream. Apply Window.into(new GlobalWindows()) first."
              .formatted(rows.getWindowingStrategy().getWindowFn().getClass().getSimpleName()));
    }
    inputs.put(inputSpout, rows);
  }

  public void addOutput(String component, String stream, Schema schema) {
    outputs.add(RowOutput.of(embedding, component, stream, schema));
  }

  /** Returns an output, once its transform has been added. */
  public PCollection<Row> output(String component, String stream) {
    return requireNonNull(results.get(RowOutput.nameOf(component, stream)));
  }

  /**
   * Runs the components as one {@link InProcessTopology} for each task index. Those end with their
   * inputs, unless they have a spout.
   */
  public void addInProcess(
      Pipeline pipeline,
      PackedPlan plan,
      int count,
      SerializableFunction<Integer, InProcessTopology> starter) {
    List<TaskKey> keys =
        IntStream.range(0, count).mapToObj(index -> new TaskKey(index, 0)).toList();
    // Timers die with the input's watermark, so a spout needs an input that never ends.
    PCollection<?> start =
        embedding.hasSpouts()
            ? pipeline.apply(
                "Keep alive", GenerateSequence.from(0).withRate(1, Duration.standardSeconds(1)))
            : pipeline.apply("Impulse", Impulse.create());
    PCollection<KV<TaskKey, SequencedBatch>> signals =
        start
            .apply(
                "Start",
                FlatMapElements.into(
                        TypeDescriptors.kvs(
                            TypeDescriptor.of(TaskKey.class),
                            TypeDescriptor.of(SequencedBatch.class)))
                    .via(
                        (Object unused) ->
                            keys.stream().map(key -> KV.of(key, SequencedBatch.SIGNAL)).toList()))
            .setCoder(KvCoder.of(TaskKey.CODER, Envelope.CODER));
    add(
        "Run",
        new InProcessExecutorSource(plan, starter),
        signals,
        keys,
        List.copyOf(inputs.keySet()),
        outputs);
  }

  @Override
  public PCollection<SequencedBatch> addComponent(
      String id,
      Deployment deployment,
      PCollection<KV<TaskKey, SequencedBatch>> batches,
      List<TaskKey> keys) {
    return add(
        id,
        new RuntimeExecutorSource(deployment),
        batches,
        keys,
        inputs.containsKey(id) ? List.of(id) : List.of(),
        outputs.stream()
            .filter(output -> NativeOutput.boltOf(output.component()).equals(id))
            .toList());
  }

  private PCollection<SequencedBatch> add(
      String name,
      ExecutorSource source,
      PCollection<KV<TaskKey, SequencedBatch>> batches,
      List<TaskKey> keys,
      List<String> inputSpouts,
      List<RowOutput> own) {
    List<Coder<?>> coders = new ArrayList<>(List.of(Envelope.CODER));
    inputSpouts.forEach(
        inputSpout -> coders.add(RowCoder.of(schemaOf(requireNonNull(inputs.get(inputSpout))))));
    UnionCoder union = UnionCoder.of(coders);
    Coder<KV<TaskKey, RawUnionValue>> coder = KvCoder.of(TaskKey.CODER, union);

    PCollectionList<KV<TaskKey, RawUnionValue>> all =
        PCollectionList.of(
            batches
                .apply("(batches of " + name + ")", unite(0, (TaskKey key) -> key))
                .setCoder(coder));
    for (String inputSpout : inputSpouts) {
      all =
          all.and(
              requireNonNull(inputs.get(inputSpout))
                  .apply(
                      "(no trigger on " + inputSpout + ")",
                      Window.<KV<Integer, Row>>configure()
                          .triggering(DefaultTrigger.of())
                          .discardingFiredPanes())
                  .apply(
                      "(rows of " + inputSpout + ")",
                      unite(
                          all.size(),
                          (Integer index) ->
                              keys.get(NativeGrouping.checkIndex(index, keys.size()))))
                  .setCoder(coder));
    }
    boolean isDirectRunner = Runners.isDirect(batches.getPipeline().getOptions());
    TupleTag<SequencedBatch> main = new TupleTag<>("batches");
    PCollectionTuple result =
        all.apply("(all input of " + name + ")", Flatten.pCollections())
            .apply(
                name,
                ParDo.of(new BridgeFn(source, inputSpouts, union, own, main, isDirectRunner))
                    .withOutputTags(
                        main,
                        TupleTagList.of(own.stream().<TupleTag<?>>map(RowOutput::tag).toList())));
    own.forEach(
        output ->
            results.put(
                output.tag().getId(), result.get(output.tag()).setRowSchema(output.schema())));
    return result.get(main).setCoder(Envelope.CODER);
  }

  private static <K, V> MapElements<KV<K, V>, KV<TaskKey, RawUnionValue>> unite(
      int tag, SerializableFunction<K, TaskKey> key) {
    return MapElements.into(
            TypeDescriptors.kvs(
                TypeDescriptor.of(TaskKey.class), TypeDescriptor.of(RawUnionValue.class)))
        .via(
            (KV<K, V> element) ->
                KV.of(key.apply(element.getKey()), new RawUnionValue(tag, element.getValue())));
  }
}
