package dev.landfall.beam.internal.job;

import dev.landfall.beam.internal.cluster.LinkTransforms;
import dev.landfall.beam.internal.pipeline.PipelineTranslator;
import dev.landfall.beam.internal.pipeline.TaskKey;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.options.StreamingOptions;

/** A cluster run as a pipeline, for a program that Flink has called to build its job. */
public final class ClusterPipeline {
  private ClusterPipeline() {}

  public static void run(Plan plan, PackedPlan packed) {
    PipelineOptions options = PipelineOptionsFactory.create();
    options.as(StreamingOptions.class).setStreaming(true);
    options.setJobName(plan.submission().name());
    List<TaskKey> keys = FlinkSetup.inContext(options, plan.workerCount());
    Pipeline pipeline = Pipeline.create(options);
    PipelineTranslator.translate(plan, pipeline, new LinkTransforms(packed, keys, pipeline));
    pipeline.run();
  }
}
