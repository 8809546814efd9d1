package dev.landfall.flink;

import dev.landfall.RunningTopology;
import dev.landfall.flink.internal.FlinkJob;
import dev.landfall.internal.launch.LaunchedTopology;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.plan.Submission;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;

/** Runs whole Storm topologies on Flink. */
public final class FlinkTopologies {
  private FlinkTopologies() {}

  /**
   * Adds {@code topology} to {@code env} and executes that as one job, as {@code
   * StormSubmitter.submitTopology} would on a Storm cluster: {@code conf} lies over storm.yaml and
   * Storm's cluster-mode defaults.
   *
   * <p>The job needs as many slots as the widest component has executors. Storm, Landfall and the
   * topology's classes must be in one class loader.
   *
   * @throws InvalidTopologyException if Storm would refuse the topology
   * @throws IllegalArgumentException if Storm would refuse the name or the conf
   * @throws TopologyFailedException if Flink does not accept the job, or {@code env} has unaligned
   *     checkpoints, reactive mode or an autoscaler
   */
  public static RunningTopology submit(
      StreamExecutionEnvironment env, String name, Map<String, Object> conf, StormTopology topology)
      throws InvalidTopologyException {
    Plan plan = Plan.of(Submission.of(name, conf, topology));
    RunMode mode = FlinkJob.modeOf(env);
    return new LaunchedTopology(plan, mode).start(() -> FlinkJob.execute(plan, mode, env));
  }
}
