package dev.landfall.beam.internal.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.beam.internal.runtime.Deployment;
import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.beam.internal.station.Envelope;
import dev.landfall.internal.embedding.NativeInput;
import dev.landfall.internal.embedding.NativeOutput;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.jspecify.annotations.Nullable;

/**
 * Builds a plan's pipeline: a source per spout, a stateful transform per bolt, keyed by task, and
 * for each forward edge a transform that keys a batch by its receiving task.
 */
public final class PipelineTranslator {
  private final Plan plan;
  private final Deployment deployment;
  private final TaskPlacement placement;
  private final Pipeline pipeline;
  private final @Nullable NativeComponents natives;
  private final DeploymentKey key;
  private final PCollection<SequencedBatch> start;
  private final Map<Edge, PCollection<KV<TaskKey, SequencedBatch>>> edges = new LinkedHashMap<>();

  private PipelineTranslator(
      Plan plan,
      Deployment deployment,
      TaskPlacement placement,
      Pipeline pipeline,
      @Nullable NativeComponents natives) {
    this.plan = plan;
    this.deployment = deployment;
    this.placement = placement;
    this.pipeline = pipeline;
    this.natives = natives;
    key = DeploymentKey.register(deployment, layout(), pipeline.getOptions());
    start = pipeline.apply("(start)", Read.from(new StartSource(key)));
  }

  /**
   * Returns the keyed elements of each forward edge. {@code natives} is null if the plan has no
   * input spout or output bolt.
   */
  public static Map<Edge, PCollection<KV<TaskKey, SequencedBatch>>> translate(
      Plan plan,
      Deployment deployment,
      TaskPlacement placement,
      Pipeline pipeline,
      @Nullable NativeComponents natives) {
    PipelineTranslator translator =
        new PipelineTranslator(plan, deployment, placement, pipeline, natives);
    plan.components().forEach(translator::add);
    return translator.edges;
  }

  /** Savepoints hold this text, so its form must stay. */
  private String layout() {
    return plan.executors().stream()
        .map(
            executor ->
                executor.component()
                    + keysOf(executor.tasks()).stream()
                        .map(each -> each.task() + "/" + each.salt())
                        .toList())
        .collect(joining(", ", "\"" + plan.submission().name() + "\" (", ")"));
  }

  private void add(Component component) {
    PCollection<SequencedBatch> output = transform(component);
    for (Edge edge : plan.forwardEdgesFrom(component)) {
      String name = "%s (%s to %s)".formatted(edge.groupingName(), edge.from(), edge.to());
      edges.put(edge, keyed(name, output, edge.index(), keysOf(plan.component(edge.to()).tasks())));
    }
  }

  private PCollection<SequencedBatch> transform(Component component) {
    String id = component.id();
    if (NativeInput.isOwnSpout(plan, component)) {
      List<Integer> executors = component.executors().stream().map(ExecutorSpec::id).toList();
      return pipeline.apply(id, Read.from(new SpoutSource(key, executors)));
    }
    boolean isInputSpout = NativeInput.isInputSpout(plan, component);
    // The tasks of an input spout's executor share their input.
    List<TaskKey> keys =
        keysOf(
            isInputSpout
                ? component.executors().stream().map(ExecutorSpec::firstTask).toList()
                : component.tasks());
    PCollectionList<KV<TaskKey, SequencedBatch>> inputs =
        PCollectionList.of(keyed("(start " + id + ")", start, SequencedBatch.NO_EDGE, keys));
    for (Edge edge : plan.forwardEdgesInto(component)) {
      inputs = inputs.and(requireNonNull(edges.get(edge)));
    }
    PCollection<KV<TaskKey, SequencedBatch>> input =
        inputs.apply("(input of " + id + ")", Flatten.pCollections());
    if (natives != null && (isInputSpout || NativeOutput.componentOf(id).isPresent())) {
      return natives.addComponent(id, deployment, input, keys);
    }
    return input.apply(id, ParDo.of(new BoltFn(deployment))).setCoder(Envelope.CODER);
  }

  private List<TaskKey> keysOf(List<Integer> tasks) {
    return tasks.stream().map(task -> placement.keys().apply(plan.executorOf(task), task)).toList();
  }

  private static PCollection<KV<TaskKey, SequencedBatch>> keyed(
      String name, PCollection<SequencedBatch> input, int edge, List<TaskKey> keys) {
    return input
        .apply(name, ParDo.of(new KeyByTask(edge, keys)))
        .setCoder(KvCoder.of(TaskKey.CODER, Envelope.CODER));
  }
}
