package dev.landfall.beam.internal.pipeline;

import static java.util.stream.Collectors.joining;

import dev.landfall.beam.internal.runtime.Deployment;
import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.beam.internal.station.Envelope;
import dev.landfall.internal.embedding.NativeInput;
import dev.landfall.internal.embedding.NativeOutput;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import java.util.List;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/**
 * For executors in the runner's JVMs: a source per spout, and a stateful transform per bolt, keyed
 * by task.
 */
public final class ExecutorTransforms implements ComponentTransforms {
  private final Plan plan;
  private final Deployment deployment;
  private final TaskPlacement placement;
  private final Pipeline pipeline;
  private final @Nullable NativeComponents natives;
  private final DeploymentKey key;

  /** {@code natives} is null if the plan has no input spout or output bolt. */
  public ExecutorTransforms(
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
  }

  @Override
  public UnboundedSource<SequencedBatch, ?> start() {
    return new StartSource(key);
  }

  @Override
  public DoFn<SequencedBatch, KV<TaskKey, SequencedBatch>> keyBy(int edge, Component receiver) {
    return new KeyByTask(edge, keysOf(receiver));
  }

  @Override
  public PCollection<SequencedBatch> add(
      Component component, Supplier<PCollection<KV<TaskKey, SequencedBatch>>> input) {
    String id = component.id();
    if (NativeInput.isOwnSpout(plan, component)) {
      List<Integer> executors = component.executors().stream().map(ExecutorSpec::id).toList();
      return pipeline.apply(id, Read.from(new SpoutSource(key, executors)));
    }
    if (natives != null
        && (NativeInput.isInputSpout(plan, component)
            || NativeOutput.componentOf(id).isPresent())) {
      return natives.addComponent(id, deployment, input.get(), keysOf(component));
    }
    return input.get().apply(id, ParDo.of(new BoltFn(deployment))).setCoder(Envelope.CODER);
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

  /** The tasks of an input spout's executor share their input. */
  private List<TaskKey> keysOf(Component component) {
    return keysOf(
        NativeInput.isInputSpout(plan, component)
            ? component.executors().stream().map(ExecutorSpec::firstTask).toList()
            : component.tasks());
  }

  private List<TaskKey> keysOf(List<Integer> tasks) {
    return tasks.stream().map(task -> placement.keys().apply(plan.executorOf(task), task)).toList();
  }
}
