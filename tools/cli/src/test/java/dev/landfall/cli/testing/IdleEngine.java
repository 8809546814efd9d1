package dev.landfall.cli.testing;

import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.launch.Job;
import dev.landfall.internal.plan.Plan;

/** Takes the default engine's name, accepts every topology, and runs no task. */
public final class IdleEngine implements Engine {
  @Override
  public String name() {
    return "flink";
  }

  @Override
  public Job start(Plan plan) {
    return Job.IDLE;
  }
}
