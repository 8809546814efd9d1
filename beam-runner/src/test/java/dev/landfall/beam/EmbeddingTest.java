package dev.landfall.beam;

import static dev.landfall.beam.Pipelines.LANDING;
import static dev.landfall.beam.Pipelines.NUMBER;
import static dev.landfall.beam.Pipelines.number;
import static dev.landfall.beam.Pipelines.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.landfall.fixtures.LateBolt;
import dev.landfall.fixtures.LogSpout;
import dev.landfall.fixtures.RelayBolt;
import dev.landfall.fixtures.SumBolt;
import dev.landfall.fixtures.Topologies;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Reify;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spouts, bolts and topologies in pipelines that do not fail over. */
@Timeout(120)
class EmbeddingTest {
  private static final Set<Long> SEEN = ConcurrentHashMap.newKeySet();

  @TempDir Path folder;

  @BeforeEach
  void reset() {
    LogSpout.reset();
    LateBolt.CLEANUPS.set(0);
    SEEN.clear();
  }

  @ParameterizedTest
  @CsvSource({"DirectRunner, false", "FlinkRunner, false", "FlinkRunner, true"})
  void boltsAndTopologiesEndWithABoundedInput(String runner, boolean isStreaming)
      throws IOException {
    Pipeline pipeline = Pipelines.on(runner, folder, "--streaming=" + isStreaming);
    PCollection<Row> numbers = numbers(pipeline, 1, 25);
    List<Row> landings =
        LongStream.rangeClosed(1, 25)
            .mapToObj(n -> Row.withSchema(LANDING).addValues(Topologies.taskOf(n), n).build())
            .toList();

    PCollectionRowTuple late =
        numbers
            .apply(StormGroupings.shuffle(2))
            .apply(
                RunBolt.of("late", new LateBolt(), 2)
                    .withSource("numbers", "s")
                    .withOutput(NUMBER)
                    .withOutput("odd", NUMBER));
    PAssert.that(late.get("default"))
        .containsInAnyOrder(LongStream.rangeClosed(1, 12).mapToObj(n -> number(2 * n)).toList());
    PAssert.that(late.get("odd"))
        .containsInAnyOrder(
            LongStream.rangeClosed(0, 12).mapToObj(n -> number(2 * n + 1)).toList());
    PAssert.that(
            numbers
                .apply(StormGroupings.fields(3, "n"))
                .apply(RunBolt.of("relay", new RelayBolt(3), 3).withOutput(LANDING))
                .getSinglePCollection())
        .containsInAnyOrder(landings);
    PAssert.that(
            PCollectionRowTuple.of("numbers", numbers)
                .apply(
                    RunTopology.of("whole", Map.of(), Topologies.withSpout(1))
                        .withOutput("last", LANDING))
                .get("last"))
        .containsInAnyOrder(landings);
    PAssert.thatSingleton(
            numbers
                .apply(StormGroupings.global())
                .apply(RunBolt.of("sum", new SumBolt(), 1).withOutput(NUMBER))
                .getSinglePCollection()
                .apply(Count.globally()))
        .isEqualTo(2L);
    PAssert.that(late.get("odd").apply(Reify.timestamps()))
        .satisfies(
            rows -> {
              assertThat(rows).isNotEmpty().allMatch(row -> !row.getTimestamp().isAfterNow());
              return null;
            });
    // This input comes at the very end of the global window.
    PAssert.that(
            numbers
                .apply(Count.globally())
                .apply(MapElements.into(TypeDescriptors.rows()).via(Pipelines::number))
                .setRowSchema(NUMBER)
                .apply(StormGroupings.global())
                .apply(RunBolt.of("total", new RelayBolt(1), 1).withOutput(NUMBER))
                .getSinglePCollection())
        .containsInAnyOrder(number(25));
    pipeline.run().waitUntilFinish();
    assertThat(LateBolt.SOURCES).containsOnly("numbers/s");
    assertThat(LateBolt.CLEANUPS).hasValue(2);
  }

  @Test
  void anInputThatKeepsFailingFailsTheRun() throws IOException {
    Pipeline pipeline = Pipelines.on("DirectRunner", folder);
    numbers(pipeline, 7, 7)
        .apply(StormGroupings.global())
        .apply(RunBolt.of("relay", new RelayBolt(4), 1));

    assertThatThrownBy(() -> pipeline.run().waitUntilFinish())
        .hasStackTraceContaining("A bolt failed input [7]");
  }

  @Test
  void aValueOfAnotherTypeIsNamed() throws IOException {
    Pipeline pipeline = Pipelines.on("DirectRunner", folder);
    numbers(pipeline, 7, 7)
        .apply(StormGroupings.global())
        .apply(
            RunBolt.of("relay", new RelayBolt(0), 1)
                .withOutput(Schema.builder().addStringField("n").build()));

    assertThatThrownBy(() -> pipeline.run().waitUntilFinish())
        .hasStackTraceContaining(
            "Stream \"default\" of \"relay\" has values of the classes [java.lang.Long");
  }

  @ParameterizedTest
  @ValueSource(strings = {"spout", "topology with a spout", "topology with an input"})
  void streamingOutputCanBeWindowed(String kind) throws Exception {
    Pipeline pipeline = Pipelines.on("DirectRunner", folder);
    RunTopology topology =
        RunTopology.of("whole", Map.of(), Topologies.withSpout(0)).withOutput("last", NUMBER);
    PCollectionRowTuple output =
        switch (kind) {
          case "spout" -> pipeline.apply(ReadSpout.of("log", new LogSpout(), 2).withOutput(NUMBER));
          case "topology with a spout" -> PCollectionRowTuple.empty(pipeline).apply(topology);
          default ->
              PCollectionRowTuple.of("numbers", Pipelines.endlessNumbers(pipeline)).apply(topology);
        };
    output
        .getSinglePCollection()
        .apply(Window.into(FixedWindows.of(org.joda.time.Duration.millis(200))))
        .apply(WithKeys.of(0))
        .apply(GroupByKey.create())
        .apply(ParDo.of(new Note()));

    try (AutoCloseable running = Pipelines.start(pipeline)) {
      await()
          .atMost(Duration.ofSeconds(60))
          .untilAsserted(
              () -> {
                assertThat(SEEN).containsAll(LongStream.range(0, LogSpout.COUNT).boxed().toList());
                assertThat(LogSpout.ACKED).hasSize(kind.endsWith("spout") ? LogSpout.COUNT : 0);
              });
    }
    await().until(() -> LogSpout.OPEN.get() == 0);
  }

  @Test
  void wrongUseFailsWhenThePipelineIsBuilt() throws IOException {
    Pipeline pipeline = Pipelines.on("FlinkRunner", folder);
    PCollection<Row> numbers = numbers(pipeline, 1, 1);
    PCollection<KV<Integer, Row>> keyed = numbers.apply(StormGroupings.global());
    ReadSpout spout = ReadSpout.of("log", new LogSpout(), 1).withOutput(NUMBER);
    RunBolt relay = RunBolt.of("relay", new RelayBolt(0), 1);
    RunTopology topology =
        RunTopology.of("whole", Map.of(), Topologies.withSpout(0)).withOutput("last", NUMBER);

    assertRefused(() -> pipeline.apply(spout), "--checkpointingInterval", "atMostOnce()");
    assertThat(pipeline.apply(spout.atMostOnce()).getSinglePCollection().isBounded())
        .isEqualTo(PCollection.IsBounded.UNBOUNDED);
    assertRefused(
        () -> PCollectionRowTuple.empty(pipeline).apply(topology),
        "Spout \"numbers\"",
        "checkpoints are off");
    assertRefused(
        () -> PCollectionRowTuple.of("numbres", numbers).apply(topology),
        "the spouts are [numbers]");
    assertRefused(
        () -> pipeline.apply(ReadSpout.of("one", new TestWordSpout(false), 2)),
        "would have 2 tasks");
    assertRefused(
        () ->
            keyed
                .apply(Window.into(FixedWindows.of(org.joda.time.Duration.millis(1))))
                .apply(relay),
        "FixedWindows",
        "GlobalWindows");
    assertRefused(
        () -> keyed.apply(relay.withOutput(Schema.builder().addInt64Field("m").build())),
        "no field \"m\". Choose among [n, task]");
    assertRefused(
        () -> numbers.apply(StormGroupings.all(2)).apply(relay),
        "has 1 tasks, but its input is grouped over 2");
    assertRefused(() -> keyed.apply(relay.withOutput("odd", NUMBER)), "no stream \"odd\"");
    assertRefused(
        () -> keyed.apply(RunBolt.of("inner", new TestWordCounter() {}, 1)),
        "non-serializable",
        "prepare");
  }

  private static void assertRefused(Runnable build, String... parts) {
    assertThatThrownBy(build::run)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(parts);
  }

  private static final class Note extends DoFn<KV<Integer, Iterable<Row>>, Integer> {
    @ProcessElement
    public void note(@Element KV<Integer, Iterable<Row>> window) {
      window.getValue().forEach(row -> SEEN.add(row.getInt64("n")));
    }
  }
}
