package dev.landfall.conformance.adapters.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.GroupToTasks;
import dev.landfall.beam.StormGroupings;
import dev.landfall.conformance.internal.adapters.Route;
import dev.landfall.conformance.internal.adapters.Samples;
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

/** The routes on a {@code PCollection}. */
public final class BeamRoutes {
  private static final int TASKS = Route.TASKS;
  private static final Schema SCHEMA =
      Schema.builder()
          .addInt32Field("n")
          .addNullableStringField("word")
          .addInt64Field("number")
          .addByteArrayField("bytes")
          .addDoubleField("ratio")
          .build();

  private BeamRoutes() {}

  public static void main(String[] args) throws IOException {
    String directory = args[1];
    Files.write(
        Path.of(directory, "config.yaml"),
        Loopback.FLINK.entrySet().stream()
            .map(each -> each.getKey() + ": " + each.getValue())
            .toList());
    String[] options =
        args[0].equals("beam")
            ? new String[] {
              "--runner=FlinkRunner", "--parallelism=2", "--flinkConfDir=" + directory
            }
            : new String[] {"--runner=DirectRunner"};
    Pipeline pipeline = Pipeline.create(PipelineOptionsFactory.fromArgs(options).create());
    // All from one element, so that they meet one sender, in order.
    PCollection<Row> rows =
        pipeline
            .apply(Create.of(Samples.COUNT))
            .apply(
                FlatMapElements.into(TypeDescriptors.rows())
                    .via(
                        (Integer count) ->
                            IntStream.range(0, count)
                                .mapToObj(
                                    n ->
                                        Row.withSchema(SCHEMA).addValues(Samples.values(n)).build())
                                .toList()))
            .setRowSchema(SCHEMA);
    for (Route route : Route.values()) {
      rows.apply(route.name(), group(route))
          .apply(
              "arrive by " + route,
              MapElements.into(TypeDescriptors.integers())
                  .via(
                      (KV<Integer, Row> keyed) -> {
                        route.arrive(directory, keyed.getKey(), numberOf(keyed.getValue()));
                        return keyed.getKey();
                      }));
    }
    pipeline.run().waitUntilFinish();
  }

  private static GroupToTasks<Row> group(Route route) {
    return switch (route) {
      case SHUFFLE -> StormGroupings.shuffle(TASKS);
      case NONE -> StormGroupings.none(TASKS);
      case LOCAL_OR_SHUFFLE -> StormGroupings.localOrShuffle(TASKS);
      case BY_WORD -> StormGroupings.fields(TASKS, "word");
      case BY_NUMBER_AND_WORD -> StormGroupings.fields(TASKS, "number", "word");
      case BY_BYTES_AND_RATIO -> StormGroupings.fields(TASKS, "bytes", "ratio");
      case BY_ANY_KEY -> StormGroupings.fields(TASKS, row -> Samples.anyKey(numberOf(row)));
      case ALL -> StormGroupings.all(TASKS);
      case GLOBAL -> StormGroupings.global();
      case DIRECT -> StormGroupings.direct(TASKS, row -> Samples.target(numberOf(row)));
      case PARTIAL_KEY -> StormGroupings.partialKey(TASKS, "word");
      case CUSTOM -> StormGroupings.custom(TASKS, new Samples.Scatter());
      case PARTITION_BY -> StormGroupings.partitionBy(TASKS, "word");
      case BROADCAST -> StormGroupings.broadcast(TASKS);
      case BATCH_GLOBAL -> StormGroupings.batchGlobal(TASKS, row -> Samples.batch(numberOf(row)));
      case PARTITION ->
          StormGroupings.partition(
              TASKS, row -> Samples.batch(numberOf(row)), new Samples.Scatter());
    };
  }

  private static int numberOf(@Nullable Row row) {
    return requireNonNull(requireNonNull(row).getInt32("n"));
  }
}
