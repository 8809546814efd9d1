package dev.landfall.beam.internal.job;

import dev.landfall.beam.internal.pipeline.ExecutorTransforms;
import dev.landfall.beam.internal.pipeline.PipelineTranslator;
import dev.landfall.beam.internal.pipeline.TaskKey;
import dev.landfall.beam.internal.pipeline.TaskPlacement;
import dev.landfall.beam.internal.runtime.BeamRuntime;
import dev.landfall.beam.internal.runtime.Deployment;
import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.beam.internal.socket.SocketSettings;
import dev.landfall.internal.launch.Job;
import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.StreamingOptions;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;

/** Runs a plan's pipeline. */
public final class BeamJob {
  private static final long STOP_SECONDS = 60;

  private BeamJob() {}

  public static RunMode modeOf(PipelineOptions options) {
    return Runners.isInOneJvm(options) ? new RunMode.Local() : new RunMode.Remote();
  }

  public static Job start(Plan plan, PipelineOptions options) throws Exception {
    return start(plan, options, edges -> {});
  }

  /**
   * {@code observer} may add to the pipeline before it runs, given each forward edge's elements.
   */
  public static Job start(
      Plan plan,
      PipelineOptions options,
      Consumer<Map<Edge, PCollection<KV<TaskKey, SequencedBatch>>>> observer)
      throws Exception {
    Runners.requireSupportedForTopology(options);
    return Job.withTemporaryFolder(
        folder -> {
          options.as(StreamingOptions.class).setStreaming(true);
          options.setJobName(plan.submission().name());
          TaskPlacement placement =
              Runners.isFlink(options)
                  ? FlinkSetup.apply(plan, options, folder)
                  : Runners.anywhere(plan, options);
          RunMode mode = modeOf(options);
          Deployment deployment =
              new Deployment(
                  mode.isLocal() && Runners.isFlink(options)
                      ? PackedPlan.byRunId(plan)
                      : new PackedPlan(plan, mode),
                  SocketSettings.of(plan, mode.isLocal()),
                  Runners.isDirect(options),
                  placement.parallelism());
          Pipeline pipeline = Pipeline.create(options);
          observer.accept(
              PipelineTranslator.translate(
                  plan,
                  pipeline,
                  new ExecutorTransforms(plan, deployment, placement, pipeline, null)));
          return mode.isLocal() ? runInOneJvm(pipeline, deployment) : runRemote(pipeline);
        });
  }

  /** The executors outlive the runner's retries, and the pipeline ends by itself once they stop. */
  private static Job runInOneJvm(Pipeline pipeline, Deployment deployment) {
    BeamRuntime runtime = deployment.acquire();
    CompletableFuture<?> result = inBackground(() -> pipeline.run().waitUntilFinish());
    return new Job(
        result,
        () -> {
          try (runtime) {
            result.get(STOP_SECONDS, TimeUnit.SECONDS);
            runtime.checkNothingIsHeldBack();
          }
        });
  }

  private static Job runRemote(Pipeline pipeline) {
    PipelineResult running = pipeline.run();
    CompletableFuture<?> result = inBackground(running::waitUntilFinish);
    return new Job(
        result,
        () -> {
          if (!result.isDone()) {
            running.cancel();
          }
        });
  }

  private static CompletableFuture<?> inBackground(Runnable work) {
    return CompletableFuture.runAsync(
        work,
        task -> {
          Thread thread = new Thread(task, "landfall-pipeline");
          thread.setDaemon(true);
          thread.start();
        });
  }
}
