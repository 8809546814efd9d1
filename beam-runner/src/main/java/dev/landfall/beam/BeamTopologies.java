package dev.landfall.beam;

import dev.landfall.RunningTopology;
import dev.landfall.beam.internal.job.BeamJob;
import dev.landfall.internal.launch.LaunchedTopology;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import java.util.Map;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;

/** Runs whole Storm topologies on Beam. Needs the DirectRunner or the FlinkRunner. */
public final class BeamTopologies {
  private BeamTopologies() {}

  /**
   * Runs {@code topology} as one streaming pipeline, as {@code StormSubmitter.submitTopology} would
   * on a Storm cluster: {@code conf} lies over storm.yaml and Storm's cluster-mode defaults.
   *
   * <p>It sets streaming mode and the job name in {@code options}. For the Flink runner it also
   * sets attached mode and, unless you have, the parallelism, the maximum parallelism and a conf
   * folder that turns the network buffer timeout off.
   *
   * @throws InvalidTopologyException if Storm would refuse the topology
   * @throws IllegalArgumentException if Storm would refuse the name or the conf
   * @throws TopologyFailedException if it is another runner, has unaligned checkpoints, or cannot
   *     run the topology as it is set up
   */
  public static RunningTopology submit(
      PipelineOptions options, String name, Map<String, Object> conf, StormTopology topology)
      throws InvalidTopologyException {
    Plan plan = Plan.of(Submission.of(name, conf, topology));
    return new LaunchedTopology(plan, BeamJob.modeOf(options))
        .start(() -> BeamJob.start(plan, options));
  }
}
