package dev.landfall.flink.internal;

import dev.landfall.internal.launch.Job;
import dev.landfall.internal.plan.Plan;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs a topology's job in an environment that the user has set up. */
public final class FlinkJob {
  private static final Set<String> EMBEDDED_TARGETS = Set.of("local", "minicluster");
  private static final long STOP_SECONDS = 60;

  private FlinkJob() {}

  public static Job execute(Plan plan, StreamExecutionEnvironment env) throws Exception {
    Translator.translate(plan, env);
    String target = env.getConfiguration().getOptional(DeploymentOptions.TARGET).orElse("");
    JobClient client = env.executeAsync(plan.submission().name());
    CompletableFuture<?> result = client.getJobExecutionResult();
    return new Job(
        EMBEDDED_TARGETS.contains(target),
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
