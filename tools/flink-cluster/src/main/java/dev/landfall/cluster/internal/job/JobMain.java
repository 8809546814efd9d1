package dev.landfall.cluster.internal.job;

import dev.landfall.beam.internal.job.ClusterPipeline;
import dev.landfall.flink.internal.JobRequirements;
import dev.landfall.flink.internal.JobTranslator;
import dev.landfall.flink.internal.PinnedTranslator;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.plan.SlotLayout;
import dev.landfall.internal.remote.PackagedTopology;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The Flink program of a job's jar. It builds the job of the {@link PackagedTopology} there, with
 * the Flink that calls it.
 *
 * <p>{@link PlanFromJar} describes its arguments.
 */
public final class JobMain {
  /** Is set by a client that knows the cluster to have several machines. */
  public static final ConfigOption<Boolean> SPANS_MACHINES =
      ConfigOptions.key("landfall.cluster.spans-machines").booleanType().defaultValue(false);

  private JobMain() {}

  public static void main(String[] args) throws Exception {
    PackagedTopology job = PackagedTopology.read();
    JobEnvironment env = new JobEnvironment(StreamExecutionEnvironment.getExecutionEnvironment());
    env.configure(settingsOver(env.getConfiguration()));
    PlanFromJar source =
        new PlanFromJar(job.submission().id(), UUID.randomUUID().toString(), List.of(args));
    Plan plan = source.from(job);
    boolean isPinned = SlotLayout.of(plan) == SlotLayout.PINNED;
    boolean isOnBeam = job.engine().equals("beam");
    // On Flink each operator of the pinned layout has one subtask, and can have no more.
    if (isOnBeam || !isPinned) {
      JobRequirements.requireNoRescaling(env.getConfiguration());
    }
    if (isOnBeam) {
      onBeam(plan, source, isPinned, job, env);
    } else {
      onFlink(plan, source, isPinned, job, env);
    }
  }

  private static void onFlink(
      Plan plan, PlanFromJar source, boolean isPinned, PackagedTopology job, JobEnvironment env)
      throws Exception {
    PackedPlan packed =
        new PackedPlan(
            plan, new RunMode.Cluster(isPinned ? Locality.BY_WORKER : Locality.ANY), source);
    if (isPinned) {
      PinnedTranslator.translate(plan, packed, env);
      ControlOperator.addTo(
          env,
          packed,
          job.isPackaged(),
          plan.busyWorkers().stream().map(PinnedTranslator::slotOf).toList(),
          1);
    } else {
      JobTranslator.translate(plan, packed, env);
      ControlOperator.addTo(env, packed, job.isPackaged(), List.of("default"), plan.width());
    }
    env.executeAsync(plan.submission().name());
  }

  private static void onBeam(
      Plan plan, PlanFromJar source, boolean isPinned, PackagedTopology job, JobEnvironment env) {
    if (isPinned && plan.busyWorkers().size() > 1) {
      throw new IllegalArgumentException(
          "Beam can pin only a topology of one worker. Use one, leave "
              + SlotLayout.SETTING
              + " unset, or use --engine flink.");
    }
    // Executors have threads of their own, so one slot can carry a whole worker.
    int slots = isPinned ? 1 : plan.width();
    PackedPlan packed = new PackedPlan(plan, new RunMode.Cluster(Locality.of(isPinned)), source);
    ControlOperator.addTo(env, packed, job.isPackaged(), List.of("default"), slots);
    env.setBufferTimeout(0);
    env.makeCurrent();
    ClusterPipeline.run(plan, packed, slots, env.getConfiguration().get(SPANS_MACHINES));
  }

  /**
   * Returns what a topology needs of Flink, and defaults that suit it where the user has set none.
   */
  private static Configuration settingsOver(ReadableConfig users) {
    Configuration conf =
        new Configuration()
            .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING)
            // An unaligned checkpoint would hold batches, which mean nothing after a restart.
            .set(CheckpointingOptions.ENABLE_UNALIGNED, false);
    if (users.getOptional(RestartStrategyOptions.RESTART_STRATEGY).isEmpty()) {
      conf.set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay")
          .set(
              RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF,
              Duration.ofSeconds(10));
    }
    // A stalled sink holds barriers up, but nothing depends on a checkpoint.
    if (users.getOptional(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER).isEmpty()) {
      conf.set(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER, Integer.MAX_VALUE);
    }
    return conf;
  }
}
