package dev.landfall.beam;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Duration;

final class Pipelines {
  static final Schema NUMBER = Schema.builder().addInt64Field("n").build();
  static final Schema LANDING = Schema.builder().addInt32Field("task").addInt64Field("n").build();

  private Pipelines() {}

  /** Returns a pipeline on the DirectRunner, or on an embedded Flink that listens on loopback. */
  static Pipeline on(String runner, Path folder, String... flinkOptions) throws IOException {
    List<String> options = new ArrayList<>(List.of("--runner=" + runner));
    if (runner.equals("FlinkRunner")) {
      Files.writeString(
          folder.resolve("config.yaml"),
          """
          jobmanager.bind-host: 127.0.0.1
          taskmanager: {host: 127.0.0.1, bind-host: 127.0.0.1}
          rest: {address: 127.0.0.1, bind-address: 127.0.0.1}
          execution.buffer-timeout.interval: 5 ms
          """);
      options.addAll(List.of("--flinkConfDir=" + folder, "--parallelism=2"));
      options.addAll(List.of(flinkOptions));
    }
    return Pipeline.create(
        PipelineOptionsFactory.fromArgs(options.toArray(String[]::new)).create());
  }

  /** Starts a pipeline that never ends. */
  static AutoCloseable start(Pipeline pipeline) {
    pipeline.getOptions().as(DirectOptions.class).setBlockOnRun(false);
    pipeline.getOptions().as(FlinkPipelineOptions.class).setAttachedMode(false);
    return pipeline.run()::cancel;
  }

  static PCollection<Row> numbers(Pipeline pipeline, long first, long last) {
    return rows(pipeline.apply(GenerateSequence.from(first).to(last + 1)));
  }

  static PCollection<Row> endlessNumbers(Pipeline pipeline) {
    return rows(pipeline.apply(GenerateSequence.from(0).withRate(1, Duration.millis(5))));
  }

  static Row number(long n) {
    return Row.withSchema(NUMBER).addValue(n).build();
  }

  private static PCollection<Row> rows(PCollection<Long> numbers) {
    return numbers
        .apply(MapElements.into(TypeDescriptors.rows()).via(Pipelines::number))
        .setRowSchema(NUMBER);
  }
}
