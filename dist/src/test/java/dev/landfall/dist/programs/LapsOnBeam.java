package dev.landfall.dist.programs;

import dev.landfall.beam.BeamTopologies;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** Arguments as for {@link LapsOnFlink}. */
public final class LapsOnBeam {
  private LapsOnBeam() {}

  public static void main(String[] args) throws Exception {
    PipelineOptions options =
        PipelineOptionsFactory.fromArgs(
                "--runner=FlinkRunner",
                "--flinkMaster=127.0.0.1:" + args[1],
                "--filesToStage=" + args[2])
            .create();
    Laps.run(args[0], (conf, topology) -> BeamTopologies.submit(options, "laps", conf, topology));
  }
}
