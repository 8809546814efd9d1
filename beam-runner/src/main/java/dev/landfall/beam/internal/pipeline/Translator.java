package dev.landfall.beam.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.internal.station.Deployment;
import dev.landfall.beam.internal.station.Envelope;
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

/**
 * Builds a plan's pipeline: a source per spout, a stateful transform per bolt, keyed by task, and
 * for each forward edge a transform that keys a batch by its receiving task.
 */
public final class Translator {
  private final Plan plan;
  private final Deployment deployment;
  private final Placement placement;
  private final Pipeline pipeline;
  private final PCollection<Envelope> start;
  private final Map<Edge, PCollection<KV<TaskKey, Envelope>>> edges = new LinkedHashMap<>();

  private Translator(Plan plan, Deployment deployment, Placement placement, Pipeline pipeline) {
    this.plan = plan;
    this.deployment = deployment;
    this.placement = placement;
    this.pipeline = pipeline;
    start = pipeline.apply("(start)", Read.from(new StartSource(deployment)));
  }

  /** Returns the keyed elements of each forward edge. */
  public static Map<Edge, PCollection<KV<TaskKey, Envelope>>> translate(
      Plan plan, Deployment deployment, Placement placement, Pipeline pipeline) {
    Translator translator = new Translator(plan, deployment, placement, pipeline);
    plan.components().forEach(translator::add);
    return translator.edges;
  }

  private void add(Component component) {
    PCollection<Envelope> output = component.isSpout() ? spout(component) : bolt(component);
    for (Edge edge : plan.forwardEdgesFrom(component)) {
      String name = "%s (%s to %s)".formatted(edge.groupingName(), edge.from(), edge.to());
      edges.put(edge, keyed(name, output, edge.index(), plan.component(edge.to())));
    }
  }

  private PCollection<Envelope> spout(Component spout) {
    List<Integer> executors = spout.executors().stream().map(ExecutorSpec::id).toList();
    return pipeline.apply(
        spout.id(), Read.from(new SpoutSource(deployment, executors, placement.sleepsWhenIdle())));
  }

  private PCollection<Envelope> bolt(Component bolt) {
    PCollectionList<KV<TaskKey, Envelope>> inputs =
        PCollectionList.of(keyed("(start " + bolt.id() + ")", start, Envelope.NO_EDGE, bolt));
    for (Edge edge : plan.forwardEdgesInto(bolt)) {
      inputs = inputs.and(requireNonNull(edges.get(edge)));
    }
    return inputs
        .apply("(input of " + bolt.id() + ")", Flatten.pCollections())
        .apply(bolt.id(), ParDo.of(new BoltFn(deployment)))
        .setCoder(Envelope.CODER);
  }

  private PCollection<KV<TaskKey, Envelope>> keyed(
      String name, PCollection<Envelope> input, int edge, Component receiver) {
    List<TaskKey> keys =
        receiver.tasks().stream()
            .map(task -> placement.keys().apply(plan.executorOf(task), task))
            .toList();
    return input
        .apply(name, ParDo.of(new KeyByTask(edge, keys)))
        .setCoder(KvCoder.of(TaskKey.CODER, Envelope.CODER));
  }
}
