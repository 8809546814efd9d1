package dev.landfall.beam.internal.job;

import dev.landfall.beam.internal.pipeline.ExecutorTransforms;
import dev.landfall.beam.internal.pipeline.NativeComponents;
import dev.landfall.beam.internal.pipeline.PipelineTranslator;
import dev.landfall.beam.internal.pipeline.TaskKey;
import dev.landfall.beam.internal.pipeline.TaskPlacement;
import dev.landfall.beam.internal.runtime.Deployment;
import dev.landfall.beam.internal.socket.SocketSettings;
import dev.landfall.internal.embedding.Embedding;
import dev.landfall.internal.embedding.NativeOutput;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import java.util.Set;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;

/**
 * Tells runners apart by name, since a program needs only the one that it uses on its class path.
 */
public final class Runners {
  private static final Set<String> FLINK =
      Set.of(
          "org.apache.beam.runners.flink.FlinkRunner",
          "org.apache.beam.runners.flink.TestFlinkRunner");
  private static final String DIRECT = "org.apache.beam.runners.direct.DirectRunner";

  private Runners() {}

  static boolean isFlink(PipelineOptions options) {
    return FLINK.contains(options.getRunner().getName());
  }

  public static boolean isDirect(PipelineOptions options) {
    return options.getRunner().getName().equals(DIRECT);
  }

  /**
   * Refuses a runner that does not promise what a spout or bolt relies on: that a key stays in one
   * JVM until all restart, that a source's output moves on while it is read, and that bundles are
   * finalized.
   */
  public static void requireSupported(PipelineOptions options) {
    if (!isFlink(options) && !isDirect(options)) {
      throw new IllegalArgumentException(
          "On %s a Storm task could stall or lose tuples, since Beam does not promise that it stays in one JVM. Use the FlinkRunner, which is not the portable one, or the DirectRunner."
              .formatted(options.getRunner().getSimpleName()));
    }
  }

  /** The same for a streaming topology, whose batches pass between transforms. */
  public static void requireSupportedForTopology(PipelineOptions options) {
    requireSupported(options);
    if (isFlink(options)) {
      FlinkSetup.requireAlignedCheckpoints(options);
    }
  }

  /** The Flink runner makes a bundle durable only by a checkpoint. */
  public static void requireCheckpoints(Embedding embedding, PipelineOptions options) {
    embedding.requireCheckpoints(
        !isFlink(options) || FlinkSetup.hasCheckpoints(options), "Set --checkpointingInterval");
  }

  /** Adds a topology to a pipeline whose runner the user has set up. */
  public static void addTopology(Plan plan, Pipeline pipeline, NativeComponents natives) {
    PipelineOptions options = pipeline.getOptions();
    requireSupportedForTopology(options);
    TaskPlacement placement = anywhere(plan, options);
    Deployment deployment =
        new Deployment(
            new PackedPlan(plan, new RunMode.Embedded(Locality.of(placement.isInOneJvm()))),
            SocketSettings.of(plan, placement.isInOneJvm()),
            isDirect(options),
            placement.parallelism());
    PipelineTranslator.translate(
        plan, pipeline, new ExecutorTransforms(plan, deployment, placement, pipeline, natives));
  }

  /** Whether the runner executes the whole pipeline in this JVM. */
  static boolean isInOneJvm(PipelineOptions options) {
    return isDirect(options) || (isFlink(options) && FlinkSetup.isInOneJvm(options));
  }

  /** Leaves it to the runner where each task's key goes. */
  static TaskPlacement anywhere(Plan plan, PipelineOptions options) {
    boolean isInOneJvm = isInOneJvm(options);
    for (Component component : plan.components()) {
      if (!isInOneJvm
          && !component.isSpout()
          && component.tasks().size() > component.executors().size()) {
        throw new IllegalArgumentException(
            "\"%s\" has several tasks in one executor, which the runner may place in different JVMs. Give it one task per executor."
                .formatted(NativeOutput.componentOf(component.id()).orElse(component.id())));
      }
    }
    return new TaskPlacement(isInOneJvm, 0, (executor, task) -> new TaskKey(task, 0));
  }
}
