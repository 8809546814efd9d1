package dev.landfall.dist.programs;

import dev.landfall.beam.BeamTopologies;
import dev.landfall.beam.ReadSpout;
import dev.landfall.beam.RunTopology;
import dev.landfall.fixtures.LogSpout;
import dev.landfall.fixtures.Topologies;
import java.io.File;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;

/** Arguments as for {@link CycleOnFlink}. */
public final class CycleOnBeam {
  private CycleOnBeam() {}

  public static void main(String[] args) throws Exception {

    Cycle.run(
        args[0], (conf, topology) -> BeamTopologies.submit(options(args), "laps", conf, topology));

    String folder = args[0];
    Schema number = Schema.builder().addInt64Field("n").build();
    Pipeline pipeline =
        Pipeline.create(
            options(
                args, "--parallelism=2", "--checkpointingInterval=500", "--attachedMode=false"));
    PCollectionRowTuple.of(
            "numbers",
            pipeline
                .apply(ReadSpout.of("log", new LogSpout(), 2).withOutput(number))
                .getSinglePCollection())
        .apply(
            RunTopology.of(
                    "embedded",
                    Map.of("landfall.backchannel.rendezvous", folder),
                    Topologies.delaying())
                .withOutput("last", number))
        .get("last")
        .apply(
            MapElements.into(TypeDescriptors.integers())
                .via(
                    (Row row) -> {
                      Cycle.note(folder, "number " + row.getInt64("n"));
                      return 0;
                    }));
    PipelineResult running = pipeline.run();
    while (new File(folder).list((parent, name) -> name.startsWith("number ")).length
            < Cycle.EMBEDDED_NUMBERS
        && !running.getState().isTerminal()) {
      Thread.sleep(100);
    }
    running.cancel();
  }

  private static PipelineOptions options(String[] args, String... more) {
    Stream<String> cluster =
        Stream.of(
            "--runner=FlinkRunner",
            "--flinkMaster=127.0.0.1:" + args[1],
            "--filesToStage=" + args[2]);
    return PipelineOptionsFactory.fromArgs(
            Stream.concat(cluster, Stream.of(more)).toArray(String[]::new))
        .create();
  }
}
