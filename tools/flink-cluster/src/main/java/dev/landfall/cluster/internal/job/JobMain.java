package dev.landfall.cluster.internal.job;

import dev.landfall.internal.remote.FlinkRelease;
import dev.landfall.internal.remote.PackagedTopology;

/**
 * The Flink program of a job's jar. It builds the job of the {@link PackagedTopology} there, with
 * the Flink that calls it. It names none of Flink's classes, so that it loads on a Flink that it
 * must refuse.
 *
 * <p>{@link PlanFromJar} describes its arguments.
 */
public final class JobMain {
  private JobMain() {}

  public static void main(String[] args) throws Exception {
    FlinkRelease flink = FlinkRelease.requireIn(JobMain.class.getClassLoader(), "This is");
    PackagedTopology job = PackagedTopology.read();
    if (flink.isFlink1() && job.engine().equals("beam")) {
      throw new IllegalArgumentException(
          "The engine beam needs Flink 2, but this is Flink %s. Use --engine flink."
              .formatted(flink));
    }
    TopologyJob.execute(job, args, flink);
  }
}
