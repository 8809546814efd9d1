package dev.landfall.beam.internal.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.beam.internal.seam.Seams;
import dev.landfall.beam.internal.station.Deployment;
import dev.landfall.beam.internal.station.Envelope;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.seam.Inlets;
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
public final class Translator {
  private final Plan plan;
  private final Deployment deployment;
  private final Placement placement;
  private final Pipeline pipeline;
  private final @Nullable Seams seams;
  private final DeploymentKey key;
  private final PCollection<Envelope> start;
  private final Map<Edge, PCollection<KV<TaskKey, Envelope>>> edges = new LinkedHashMap<>();

  private Translator(
      Plan plan,
      Deployment deployment,
      Placement placement,
      Pipeline pipeline,
      @Nullable Seams seams) {
    this.plan = plan;
    this.deployment = deployment;
    this.placement = placement;
    this.pipeline = pipeline;
    this.seams = seams;
    key = DeploymentKey.register(deployment, layout(), pipeline.getOptions());
    start = pipeline.apply("(start)", Read.from(new StartSource(key)));
  }

  /**
   * Returns the keyed elements of each forward edge. {@code seams} is null if the plan has no inlet
   * or outlet.
   */
  public static Map<Edge, PCollection<KV<TaskKey, Envelope>>> translate(
      Plan plan,
      Deployment deployment,
      Placement placement,
      Pipeline pipeline,
      @Nullable Seams seams) {
    Translator translator = new Translator(plan, deployment, placement, pipeline, seams);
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
    PCollection<Envelope> output = transform(component);
    for (Edge edge : plan.forwardEdgesFrom(component)) {
      String name = "%s (%s to %s)".formatted(edge.groupingName(), edge.from(), edge.to());
      edges.put(edge, keyed(name, output, edge.index(), keysOf(plan.component(edge.to()).tasks())));
    }
  }

  private PCollection<Envelope> transform(Component component) {
    String id = component.id();
    if (Inlets.isOwnSpout(plan, component)) {
      List<Integer> executors = component.executors().stream().map(ExecutorSpec::id).toList();
      return pipeline.apply(id, Read.from(new SpoutSource(key, executors)));
    }
    boolean isInlet = Inlets.isInlet(plan, component);
    // The tasks of an inlet's executor share their input.
    List<TaskKey> keys =
        keysOf(
            isInlet
                ? component.executors().stream().map(ExecutorSpec::firstTask).toList()
                : component.tasks());
    PCollectionList<KV<TaskKey, Envelope>> inputs =
        PCollectionList.of(keyed("(start " + id + ")", start, Envelope.NO_EDGE, keys));
    for (Edge edge : plan.forwardEdgesInto(component)) {
      inputs = inputs.and(requireNonNull(edges.get(edge)));
    }
    PCollection<KV<TaskKey, Envelope>> input =
        inputs.apply("(input of " + id + ")", Flatten.pCollections());
    if (seams != null && (isInlet || Component.drainedBy(id).isPresent())) {
      return seams.addComponent(id, new StationSite(deployment), input, keys);
    }
    return input.apply(id, ParDo.of(new BoltFn(deployment))).setCoder(Envelope.CODER);
  }

  private List<TaskKey> keysOf(List<Integer> tasks) {
    return tasks.stream().map(task -> placement.keys().apply(plan.executorOf(task), task)).toList();
  }

  private static PCollection<KV<TaskKey, Envelope>> keyed(
      String name, PCollection<Envelope> input, int edge, List<TaskKey> keys) {
    return input
        .apply(name, ParDo.of(new KeyByTask(edge, keys)))
        .setCoder(KvCoder.of(TaskKey.CODER, Envelope.CODER));
  }
}
