package dev.landfall.cluster.internal.job;

import dev.landfall.beam.internal.job.ClusterPipeline;
import dev.landfall.cluster.internal.state.StateOperator;
import dev.landfall.cluster.internal.state.StateSettings;
import dev.landfall.flink.internal.ClusterLinks;
import dev.landfall.flink.internal.JobRequirements;
import dev.landfall.flink.internal.JobTranslator;
import dev.landfall.internal.plan.DurableState;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.remote.FlinkRelease;
import dev.landfall.internal.remote.PackagedTopology;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Builds the Flink job of a {@link PackagedTopology}, and gives it to the environment of Flink's
 * caller.
 */
final class TopologyJob {
  private TopologyJob() {}

  static void execute(PackagedTopology job, String[] args, FlinkRelease flink) throws Exception {
    StreamExecutionEnvironment caller = StreamExecutionEnvironment.getExecutionEnvironment();
    Configuration users = Configuration.fromMap(caller.getConfiguration().toMap());
    JobEnvironment env = new JobEnvironment(caller, flink);
    env.configure(settingsOver(users));
    PlanFromJar source =
        new PlanFromJar(job.submission().id(), UUID.randomUUID().toString(), List.of(args), false);
    Plan plan = source.from(job);
    if (DurableState.isWantedBy(plan)) {
      if (StateSettings.directoryIn(users).isPresent()) {
        source = source.keepingState();
        plan = source.from(job);
        env.configure(StateSettings.over(users, plan));
      } else {
        System.err.printf(
            "landfall: \"%s\" keeps its state in memory, and loses it with a worker. To keep it in Flink's checkpoints, set %s.%n",
            plan.submission().name(), CheckpointingOptions.CHECKPOINTS_DIRECTORY.key());
      }
    }
    // Otherwise each operator has one subtask, and can have no more.
    if (plan.workerCount() > 1 || source.keepsState()) {
      JobRequirements.requireNoRescaling(env.getConfiguration());
    }
    PackedPlan packed = new PackedPlan(plan, new RunMode.Cluster(), source);
    ControlOperator.addTo(
        env, packed, job.isPackaged(), plan.workerCount(), RestoreCheck.of(users, plan));
    if (source.keepsState()) {
      StateOperator.addTo(env, plan, packed, Call.OPERATORS.get(0));
    }
    if (job.engine().equals("beam")) {
      ClusterLinks.addFeedback(env, plan, packed);
      env.setBufferTimeout(0);
      env.makeCurrent();
      ClusterPipeline.run(plan, packed);
    } else {
      JobTranslator.translate(plan, packed, env);
      env.executeAsync(plan.submission().name());
    }
  }

  /**
   * Returns what a topology needs of Flink, and defaults that suit it where the user has set none.
   */
  private static Configuration settingsOver(ReadableConfig users) {
    Configuration conf =
        new Configuration()
            .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING)
            // An unaligned checkpoint would hold batches, which mean nothing after a restart.
            .set(CheckpointingOptions.ENABLE_UNALIGNED, false)
            // No state depends on where a barrier falls. Aligning them would stop the tuples
            // whenever one is late, as when the JobManager pauses between two sources' triggers.
            .set(
                CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE,
                CheckpointingMode.AT_LEAST_ONCE);
    if (users.getOptional(RestartStrategyOptions.RESTART_STRATEGY).isEmpty()) {
      // Flink deploys to a lost TaskManager again and again until it notices the loss, so a
      // growing delay would only lengthen the pause. A restart runs none of the user's code.
      conf.set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
          .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, Integer.MAX_VALUE)
          .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(500));
    }
    // A stalled sink holds barriers up, and a restart would not mend that.
    if (users.getOptional(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER).isEmpty()) {
      conf.set(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER, Integer.MAX_VALUE);
    }
    return conf;
  }
}
