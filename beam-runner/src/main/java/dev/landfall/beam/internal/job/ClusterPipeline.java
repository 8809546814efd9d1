package dev.landfall.beam.internal.job;

import dev.landfall.beam.internal.pipeline.PipelineTranslator;
import dev.landfall.beam.internal.pipeline.TaskPlacement;
import dev.landfall.beam.internal.runtime.Deployment;
import dev.landfall.beam.internal.socket.SocketSettings;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.options.StreamingOptions;

/** A cluster run as a pipeline, for a program that Flink has called to build its job. */
public final class ClusterPipeline {
  private ClusterPipeline() {}

  /** {@code spansMachines} says that the cluster is known to have more than one. */
  public static void run(Plan plan, PackedPlan packed, int slots, boolean spansMachines) {
    SocketSettings sockets = SocketSettings.of(plan, packed.mode().locality() == Locality.ONE_JVM);
    if (spansMachines) {
      sockets.requireReachable();
    }
    PipelineOptions options = PipelineOptionsFactory.create();
    options.as(StreamingOptions.class).setStreaming(true);
    options.setJobName(plan.submission().name());
    TaskPlacement placement = FlinkSetup.inContext(options, slots);
    Pipeline pipeline = Pipeline.create(options);
    PipelineTranslator.translate(
        plan,
        new Deployment(packed, sockets, false, placement.parallelism()),
        placement,
        pipeline,
        null);
    pipeline.run();
  }
}
