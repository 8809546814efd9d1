package dev.landfall.conformance.adapters.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.GroupToTasks;
import dev.landfall.beam.StormGroupings;
import dev.landfall.conformance.internal.samples.SampleGrouping;
import dev.landfall.conformance.internal.samples.SampleRecords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.jspecify.annotations.Nullable;

/** A Beam pipeline that applies each {@link SampleGrouping} to a {@code PCollection}. */
public final class BeamGroupingProgram {
  private static final int TASKS = SampleGrouping.TASKS;
  private static final Schema SCHEMA =
      Schema.builder()
          .addInt32Field("n")
          .addNullableStringField("word")
          .addInt64Field("number")
          .addByteArrayField("bytes")
          .addDoubleField("ratio")
          .build();

  private BeamGroupingProgram() {}

  public static void main(String[] args) throws IOException {
    String directory = args[1];
    Files.write(
        Path.of(directory, "config.yaml"),
        LoopbackSettings.FLINK.entrySet().stream()
            .map(each -> each.getKey() + ": " + each.getValue())
            .toList());
    String[] options =
        args[0].equals("beam")
            ? new String[] {
              "--runner=FlinkRunner", "--parallelism=2", "--flinkConfDir=" + directory
            }
            : new String[] {"--runner=DirectRunner"};
    Pipeline pipeline = Pipeline.create(PipelineOptionsFactory.fromArgs(options).create());
    // All records come from one element, so that one sender emits them, in order.
    PCollection<Row> rows =
        pipeline
            .apply(Create.of(SampleRecords.COUNT))
            .apply(
                FlatMapElements.into(TypeDescriptors.rows())
                    .via(
                        (Integer count) ->
                            IntStream.range(0, count)
                                .mapToObj(
                                    n ->
                                        Row.withSchema(SCHEMA)
                                            .addValues(SampleRecords.values(n))
                                            .build())
                                .toList()))
            .setRowSchema(SCHEMA);
    for (SampleGrouping grouping : SampleGrouping.values()) {
      rows.apply(grouping.name(), group(grouping))
          .apply(
              "arrive by " + grouping,
              MapElements.into(TypeDescriptors.integers())
                  .via(
                      (KV<Integer, Row> keyed) -> {
                        grouping.recordArrival(
                            directory, keyed.getKey(), numberOf(keyed.getValue()));
                        return keyed.getKey();
                      }));
    }
    pipeline.run().waitUntilFinish();
  }

  private static GroupToTasks<Row> group(SampleGrouping grouping) {
    return switch (grouping) {
      case SHUFFLE -> StormGroupings.shuffle(TASKS);
      case NONE -> StormGroupings.none(TASKS);
      case LOCAL_OR_SHUFFLE -> StormGroupings.localOrShuffle(TASKS);
      case BY_WORD -> StormGroupings.fields(TASKS, "word");
      case BY_NUMBER_AND_WORD -> StormGroupings.fields(TASKS, "number", "word");
      case BY_BYTES_AND_RATIO -> StormGroupings.fields(TASKS, "bytes", "ratio");
      case BY_ANY_KEY -> StormGroupings.fields(TASKS, row -> SampleRecords.anyKey(numberOf(row)));
      case ALL -> StormGroupings.all(TASKS);
      case GLOBAL -> StormGroupings.global();
      case DIRECT -> StormGroupings.direct(TASKS, row -> SampleRecords.target(numberOf(row)));
      case PARTIAL_KEY -> StormGroupings.partialKey(TASKS, "word");
      case CUSTOM -> StormGroupings.custom(TASKS, new SampleRecords.Scatter());
      case PARTITION_BY -> StormGroupings.partitionBy(TASKS, "word");
      case BROADCAST -> StormGroupings.broadcast(TASKS);
      case BATCH_GLOBAL ->
          StormGroupings.batchGlobal(TASKS, row -> SampleRecords.batch(numberOf(row)));
      case PARTITION ->
          StormGroupings.partition(
              TASKS, row -> SampleRecords.batch(numberOf(row)), new SampleRecords.Scatter());
    };
  }

  private static int numberOf(@Nullable Row row) {
    return requireNonNull(requireNonNull(row).getInt32("n"));
  }
}
