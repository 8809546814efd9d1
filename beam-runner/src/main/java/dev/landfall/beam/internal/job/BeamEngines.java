package dev.landfall.beam.internal.job;

import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.launch.Job;
import dev.landfall.internal.plan.Plan;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.runners.flink.FlinkRunner;
import org.apache.beam.sdk.PipelineRunner;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** The Beam runners that run inside this JVM. */
public final class BeamEngines {
  private BeamEngines() {}

  private static Job start(Plan plan, Class<? extends PipelineRunner<?>> runner) throws Exception {
    PipelineOptions options = PipelineOptionsFactory.create();
    options.setRunner(runner);
    return BeamJob.start(plan, options);
  }

  /** Beam on a Flink MiniCluster. */
  public static final class OnFlink implements Engine {
    @Override
    public String name() {
      return "beam";
    }

    @Override
    public Job start(Plan plan) throws Exception {
      return BeamEngines.start(plan, FlinkRunner.class);
    }
  }

  /** The DirectRunner, with its checks of immutability and encodability on. */
  public static final class Direct implements Engine {
    @Override
    public String name() {
      return "beam-direct";
    }

    @Override
    public Job start(Plan plan) throws Exception {
      return BeamEngines.start(plan, DirectRunner.class);
    }
  }
}
