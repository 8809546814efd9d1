package dev.landfall.beam;

import static dev.landfall.beam.Pipelines.NUMBER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.fixtures.LogSpout;
import dev.landfall.fixtures.RelayBolt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.state.SetState;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.apache.storm.topology.TopologyBuilder;
import org.joda.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Restores a savepoint that the first release (commit fa93062) took of this pipeline on the Flink
 * runner. Every later release must open it, so it is never written again.
 *
 * <p>The runner finds state by the full names of transforms, which end in the names of their
 * functions' classes, and it stores coders and sources in Java's serialized form.
 *
 * <p>When the savepoint was taken, each bolt was a {@code DelayBolt}, and held the numbers below 25
 * without acking them. The input is empty now, so they can only come from the savepoint.
 */
@Timeout(120)
class ReleasedSavepointTest {
  private static final List<Long> STORED = LongStream.range(0, 25).boxed().toList();
  private static final Map<String, Set<Long>> OUTPUTS = new ConcurrentHashMap<>();

  @Test
  void unackedInputIsReplayedAndKeysFindTheirState(@TempDir Path folder) throws Exception {
    LogSpout.reset();
    Pipeline pipeline =
        Pipelines.on(
            "FlinkRunner",
            folder,
            "--streaming",
            "--checkpointingInterval=1000",
            "--numberOfExecutionRetries=0");
    // The runner heeds --savepointPath only on a remote cluster.
    Files.writeString(
        folder.resolve("config.yaml"),
        "execution.state-recovery.path: " + unpackSavepoint(folder).toUri(),
        StandardOpenOption.APPEND);
    PCollection<Row> numbers = idleInput(pipeline);
    var topology = new TopologyBuilder();
    topology.setBolt("last", new RelayBolt(0), 2).shuffleGrouping("numbers");

    record(
        "bolt",
        numbers
            .apply("To the bolt", StormGroupings.fields(2, "n"))
            .apply(RunBolt.of("relay", new RelayBolt(0), 2).withOutput(NUMBER))
            .getSinglePCollection());
    record(
        "topology",
        PCollectionRowTuple.of("numbers", numbers)
            .apply(
                RunTopology.of("whole", Map.of(), topology.createTopology())
                    .withOutput("last", NUMBER))
            .getSinglePCollection());
    record(
        "keys",
        pipeline
            .apply(ReadSpout.of("log", new LogSpout(), 1).withOutput(NUMBER))
            .getSinglePCollection()
            .apply(StormGroupings.fields(3, "n"))
            .apply("Seen before", ParDo.of(new SeenBefore()))
            .setRowSchema(NUMBER));

    try (AutoCloseable running = Pipelines.start(pipeline)) {
      await()
          .atMost(java.time.Duration.ofSeconds(60))
          .untilAsserted(
              () ->
                  assertThat(OUTPUTS)
                      .allSatisfy((name, output) -> assertThat(output).containsAll(STORED)));
    }
    await().until(() -> LogSpout.OPEN.get() == 0);
  }

  /** The file is compressed, as the runner stores each coder many times. */
  private Path unpackSavepoint(Path folder) throws IOException {
    Path metadata = folder.resolve("_metadata");
    try (var in =
        new GZIPInputStream(getClass().getResourceAsStream("/savepoints/embedded-1.metadata.gz"))) {
      Files.copy(in, metadata);
    }
    return metadata;
  }

  /** Stays open and outputs nothing. In the stored pipeline it put out the numbers, once. */
  private static PCollection<Row> idleInput(Pipeline pipeline) {
    return pipeline
        .apply("Once", GenerateSequence.from(0).withRate(1, Duration.standardDays(100_000)))
        .apply(
            "Numbers",
            FlatMapElements.into(TypeDescriptors.rows()).via((Long unused) -> List.<Row>of()))
        .setRowSchema(NUMBER);
  }

  private static void record(String name, PCollection<Row> rows) {
    OUTPUTS.put(name, ConcurrentHashMap.newKeySet());
    rows.apply(
        "Output of " + name,
        MapElements.into(TypeDescriptors.booleans())
            .via((Row row) -> OUTPUTS.get(name).add(row.getInt64("n"))));
  }

  /** Passes a number that its key has had before. */
  private static final class SeenBefore extends DoFn<KV<Integer, Row>, Row> {
    @StateId("seen")
    @SuppressWarnings("unused")
    private final StateSpec<SetState<Long>> spec = StateSpecs.set(VarLongCoder.of());

    @ProcessElement
    public void pass(
        @Element KV<Integer, Row> element,
        @StateId("seen") SetState<Long> seen,
        OutputReceiver<Row> out) {
      Long n = element.getValue().getInt64("n");
      if (seen.contains(n).read()) {
        out.output(element.getValue());
      }
      seen.add(n);
    }
  }
}
