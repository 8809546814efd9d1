package dev.landfall.flink.internal;

import dev.landfall.internal.embedding.Embedding;
import dev.landfall.internal.launch.Job;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs a topology's job in an environment that the user has set up. */
public final class FlinkJob {
  private static final Set<String> ONE_JVM_TARGETS = Set.of("local", "minicluster");
  private static final long STOP_SECONDS = 60;

  private FlinkJob() {}

  static boolean isInOneJvm(StreamExecutionEnvironment env) {
    return ONE_JVM_TARGETS.contains(
        env.getConfiguration().getOptional(DeploymentOptions.TARGET).orElse(""));
  }

  public static void requireCheckpoints(Embedding embedding, StreamExecutionEnvironment env) {
    embedding.requireCheckpoints(
        env.getCheckpointConfig().isCheckpointingEnabled(),
        "Call enableCheckpointing on the environment first");
  }

  public static RunMode modeOf(StreamExecutionEnvironment env) {
    return isInOneJvm(env) ? new RunMode.Local() : new RunMode.Remote();
  }

  public static Job execute(Plan plan, RunMode mode, StreamExecutionEnvironment env)
      throws Exception {
    JobRequirements.requireAlignedCheckpoints(env.getConfiguration());
    JobRequirements.requireNoRescaling(env.getConfiguration());
    JobTranslator.translate(plan, new PackedPlan(plan, mode), env);

    JobClient client = env.executeAsync(plan.submission().name());
    CompletableFuture<?> result = client.getJobExecutionResult();
    return new Job(
        result,
        () -> {
          if (!result.isDone()) {
            // Cancelling fails if the job has just ended by itself; only the end matters.
            var unused = client.cancel();
          }
          result.handle((value, failure) -> true).get(STOP_SECONDS, TimeUnit.SECONDS);
        });
  }
}
