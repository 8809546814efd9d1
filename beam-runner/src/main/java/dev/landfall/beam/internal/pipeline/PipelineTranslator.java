package dev.landfall.beam.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.beam.internal.station.Envelope;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.Plan;
import java.util.LinkedHashMap;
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
 * Builds a plan's pipeline: the transforms of each component, and for each forward edge a transform
 * that keys a batch by its receiver.
 */
public final class PipelineTranslator {
  private final Plan plan;
  private final ComponentTransforms transforms;
  private final PCollection<SequencedBatch> start;
  private final Map<Edge, PCollection<KV<TaskKey, SequencedBatch>>> edges = new LinkedHashMap<>();

  private PipelineTranslator(Plan plan, Pipeline pipeline, ComponentTransforms transforms) {
    this.plan = plan;
    this.transforms = transforms;
    start = pipeline.apply("(start)", Read.from(transforms.start()));
  }

  /** Returns the keyed elements of each forward edge. */
  public static Map<Edge, PCollection<KV<TaskKey, SequencedBatch>>> translate(
      Plan plan, Pipeline pipeline, ComponentTransforms transforms) {
    PipelineTranslator translator = new PipelineTranslator(plan, pipeline, transforms);
    plan.components().forEach(translator::add);
    return translator.edges;
  }

  private void add(Component component) {
    PCollection<SequencedBatch> output = transforms.add(component, () -> inputOf(component));
    for (Edge edge : plan.forwardEdgesFrom(component)) {
      String name = "%s (%s to %s)".formatted(edge.groupingName(), edge.from(), edge.to());
      edges.put(edge, keyed(name, output, edge.index(), plan.component(edge.to())));
    }
  }

  private PCollection<KV<TaskKey, SequencedBatch>> inputOf(Component component) {
    PCollectionList<KV<TaskKey, SequencedBatch>> inputs =
        PCollectionList.of(
            keyed("(start " + component.id() + ")", start, SequencedBatch.NO_EDGE, component));
    for (Edge edge : plan.forwardEdgesInto(component)) {
      inputs = inputs.and(requireNonNull(edges.get(edge)));
    }
    return inputs.apply("(input of " + component.id() + ")", Flatten.pCollections());
  }

  private PCollection<KV<TaskKey, SequencedBatch>> keyed(
      String name, PCollection<SequencedBatch> input, int edge, Component receiver) {
    return input
        .apply(name, ParDo.of(transforms.keyBy(edge, receiver)))
        .setCoder(KvCoder.of(TaskKey.CODER, Envelope.CODER));
  }
}
