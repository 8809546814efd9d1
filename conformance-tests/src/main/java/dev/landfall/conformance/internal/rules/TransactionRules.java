package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.SEVERAL_WORKERS;
import static dev.landfall.conformance.internal.rules.Fixtures.TWO_WORKERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.oracle.LoopbackZooKeeper;
import dev.landfall.conformance.internal.probe.ProbeFilter;
import dev.landfall.conformance.internal.probe.ProbeTridentSpouts;
import dev.landfall.conformance.internal.probe.TraceWriter;
import dev.landfall.conformance.internal.trace.Event;
import dev.landfall.conformance.internal.trace.Trace;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.apache.storm.Config;
import org.apache.storm.topology.FailedException;
import org.apache.storm.trident.JoinType;
import org.apache.storm.trident.Stream;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.operation.builtin.Sum;
import org.apache.storm.trident.testing.FixedBatchSpout;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 13: Trident's operations, and what it promises of failures and restarts. */
@Execution(ExecutionMode.CONCURRENT)
class TransactionRules {
  private static final int ROWS = 30;

  /** One batch from each of two spouts. */
  private static final Experiment BATCH =
      run -> {
        var trident = new TridentTopology();
        Stream sales =
            batch(
                trident,
                run.name() + "s",
                new Fields("town", "sold"),
                new Values("ayr", 1),
                new Values("bude", 2),
                new Values("ayr", 4),
                new Values("cley", 8));
        Stream coasts =
            batch(
                trident,
                run.name() + "c",
                new Fields("place", "coast"),
                new Values("ayr", "west"),
                new Values("cley", "east"),
                new Values("deal", "south"));
        Fields sold = new Fields("sold");
        Fields town = new Fields("town");
        sales
            .shuffle()
            .aggregate(sold, new Sum(), new Fields("all"))
            .filter(new ProbeFilter("total"));
        sales
            .groupBy(town)
            .chainedAgg()
            .aggregate(new Count(), new Fields("n"))
            .aggregate(sold, new Sum(), new Fields("sum"))
            .chainEnd()
            .filter(new ProbeFilter("grouped"))
            .parallelismHint(3);
        Fields joined = new Fields("town", "sold", "coast");
        trident
            .join(sales, town, coasts, new Fields("place"), joined)
            .filter(new ProbeFilter("inner"))
            .parallelismHint(2);
        trident
            .join(
                sales,
                town,
                coasts,
                new Fields("place"),
                joined,
                JoinType.mixed(JoinType.OUTER, JoinType.OUTER))
            .filter(new ProbeFilter("outer"));
        run.submit(trident.build(), TWO_WORKERS, null);
        run.await(
            "12 results",
            trace ->
                trace.kind("total", "grouped", "inner", "outer").texts().stream()
                        .filter(text -> !text.equals("total 0"))
                        .count()
                    >= 12);
      };

  @SuppressWarnings("unchecked") // FixedBatchSpout takes generic varargs.
  private static Stream batch(TridentTopology trident, String name, Fields fields, Values... rows) {
    return trident.newStream(name, new FixedBatchSpout(fields, rows.length, rows));
  }

  /** Counts words. Some batches fail before the state is written, and some after it. */
  private static void assertCountsExactly(
      EngineUnderTest engine, BiFunction<TridentTopology, String, Stream> source) {
    Trace trace =
        engine.run(
            run -> {
              var trident = new TridentTopology();
              Set<Long> failedAt = new HashSet<>();
              source
                  .apply(trident, run.name())
                  .parallelismHint(2)
                  .shuffle()
                  .filter(
                      new ProbeFilter(
                          "row",
                          (journal, row) ->
                              failIf(
                                  journal,
                                  "early",
                                  row.getLong(0) % 3 == 0 && row.getInteger(1) == 0)))
                  .parallelismHint(3)
                  .groupBy(new Fields("word"))
                  .persistentAggregate(
                      new MemoryMapState.Factory(), new Count(), new Fields("count"))
                  .parallelismHint(2)
                  .newValuesStream()
                  .filter(
                      new ProbeFilter(
                          "count",
                          (journal, row) ->
                              failIf(
                                  journal,
                                  "late",
                                  row.getString(0).equals("w0")
                                      && failedAt.add(row.getLong(1) / 8))));
              run.submit(trident.build(), TWO_WORKERS, null);
              // One batch is in flight at a time, so the first empty batch comes after the commit
              // of the last rows.
              run.await(
                  "both partitions to drain",
                  seen ->
                      new HashSet<>(seen.facts("drained")).size() == ProbeTridentSpouts.PARTITIONS);
            });
    Map<String, String> counts = new TreeMap<>();
    trace.kind("count").events().forEach(event -> counts.put(event.detail(0), event.detail(1)));
    assertThat(counts).isEqualTo(Map.of("w0", "20", "w1", "20", "w2", "20"));
    assertThat(trace.facts("failure")).contains("early", "late");
    assertThat(trace.kind("row").size())
        .as("rows, with replays")
        .isGreaterThan(ProbeTridentSpouts.PARTITIONS * ROWS);
  }

  private static void failIf(TraceWriter journal, String phase, boolean isDue) {
    if (isDue) {
      journal.note("failure", phase);
      throw new FailedException("Thrown on purpose");
    }
  }

  @Rule(number = "13.1", title = "Trident aggregates each batch", onCluster = SEVERAL_WORKERS)
  void aggregates(EngineUnderTest engine) {
    Trace trace = engine.observe(BATCH);
    assertThat(trace.facts("total").get(0)).isEqualTo("15");
    assertThat(trace.kind("grouped").texts())
        .containsExactlyInAnyOrder("grouped ayr 2 5", "grouped bude 1 2", "grouped cley 1 8");
  }

  @Rule(number = "13.2", title = "Trident joins the batches of two spouts")
  void joins(EngineUnderTest engine) {
    assertThat(engine.observe(BATCH).kind("inner", "outer").texts())
        .containsExactlyInAnyOrder(
            "inner ayr 1 west",
            "inner ayr 4 west",
            "inner cley 8 east",
            "outer ayr 1 west",
            "outer ayr 4 west",
            "outer cley 8 east",
            "outer bude 2 null",
            "outer deal null south");
  }

  @Rule(number = "13.3", title = "Counts from a transactional spout stay exact when batches fail")
  void transactional(EngineUnderTest engine) {
    assertCountsExactly(
        engine, (trident, name) -> trident.newStream(name, ProbeTridentSpouts.transactional(ROWS)));
  }

  @Rule(
      number = "13.4",
      title = "Counts from an opaque spout stay exact when batches fail",
      onCluster = SEVERAL_WORKERS)
  void opaque(EngineUnderTest engine) {
    assertCountsExactly(
        engine, (trident, name) -> trident.newStream(name, ProbeTridentSpouts.opaque(ROWS)));
  }

  @Rule(number = "13.5", title = "A stream that stopped on Storm goes on from its transaction id")
  void resumes(EngineUnderTest engine, @TempDir Path data)
      throws IOException, InterruptedException {
    try (var zooKeeper = new LoopbackZooKeeper(data)) {
      Experiment someBatches =
          run -> {
            var trident = new TridentTopology();
            trident
                .newStream("log", ProbeTridentSpouts.transactional(1_000_000))
                .filter(new ProbeFilter("row"));
            run.submit(
                trident.build(),
                Map.of(
                    Config.TRANSACTIONAL_ZOOKEEPER_SERVERS,
                    List.of(InetAddress.getLoopbackAddress().getHostAddress()),
                    Config.TRANSACTIONAL_ZOOKEEPER_PORT,
                    zooKeeper.port()),
                null);
            run.await(10, "batch");
            run.kill();
            run.await(1, "close");
          };
      List<Event> before = engine.oracle().run(someBatches).kind("batch").events();
      Event first = engine.run(someBatches).kind("batch").events().get(0);
      long last = Long.parseLong(before.get(before.size() - 1).detail(1));
      long txid = Long.parseLong(first.detail(1));
      assertThat(txid).as("the last batch again, or the next").isBetween(last, last + 1);
      assertThat(Long.parseLong(first.detail(2)))
          .as("its first position")
          .isEqualTo(4 * (txid - 1));
    }
  }
}
