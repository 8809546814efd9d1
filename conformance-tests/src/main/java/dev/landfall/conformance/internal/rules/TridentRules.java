package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.SEVERAL_WORKERS;
import static dev.landfall.conformance.internal.rules.Fixtures.EVEN;
import static dev.landfall.conformance.internal.rules.Fixtures.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeFilter;
import dev.landfall.conformance.internal.probe.ProbeGrouping;
import dev.landfall.conformance.internal.trace.Event;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.testing.FixedBatchSpout;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 9: Trident's repartitionings, as branches of one stream. */
@Execution(ExecutionMode.CONCURRENT)
class TridentRules {
  private static final int PARTITIONS = 5;
  private static final List<String> DAVES_ROWS = List.of("one", "two", "three", "four");
  private static final List<String> BRANCHES =
      List.of("partitionBy", "identity", "shuffle", "broadcast", "global", "batchGlobal", "custom");

  private static final Experiment ROWS =
      run -> {
        @SuppressWarnings("unchecked") // Its constructor takes generic varargs.
        var spout =
            new FixedBatchSpout(
                new Fields("actor", "text"),
                2,
                new Values("dave", "one"),
                new Values("dave", "two"),
                new Values("dave", "three"),
                new Values("dave", "four"),
                new Values("nathan", "last"));
        var trident = new TridentTopology();
        // ZooKeeper keeps transaction ids under the stream's name, so a new name starts at 1.
        var rows = trident.newStream(run.name(), spout);
        watch(
            watch(rows.partitionBy(new Fields("actor")), "partitionBy").identityPartition(),
            "identity");
        watch(rows.shuffle(), "shuffle");
        watch(rows.broadcast(), "broadcast");
        watch(rows.global(), "global");
        watch(rows.batchGlobal(), "batchGlobal");
        watch(
            rows.partition(
                new ProbeGrouping(
                    (targets, values) ->
                        List.of(
                            targets.get(
                                (int)
                                        (((TransactionAttempt) values.get(0)).getTransactionId()
                                            + values.get(2).toString().length())
                                    % targets.size())))),
            "custom");
        run.submit(
            trident.build(),
            with(with(EVEN, Config.TOPOLOGY_WORKERS, 2), Config.TOPOLOGY_ACKER_EXECUTORS, 1),
            null);
        // One batch is in flight at a time, so the last row comes after all of Dave's.
        run.await(
            "the last row in every branch",
            trace -> BRANCHES.stream().allMatch(branch -> trace.facts(branch).contains("last")));
      };

  private static org.apache.storm.trident.Stream watch(
      org.apache.storm.trident.Stream rows, String branch) {
    return rows.each(new Fields("text"), new ProbeFilter(branch)).parallelismHint(PARTITIONS);
  }

  /** Returns, for each of Dave's rows in turn, the partitions that saw it. */
  private static List<Integer> partitions(EngineUnderTest engine, String branch) {
    List<Event> seen = engine.observe(ROWS).kind(branch).events();
    return DAVES_ROWS.stream()
        .flatMap(
            row ->
                seen.stream()
                    .filter(event -> event.detail(0).equals(row))
                    .map(Event::task)
                    .sorted())
        .toList();
  }

  @Rule(number = "9.8", title = "Trident's partitionBy and identity", onCluster = SEVERAL_WORKERS)
  void partitionBy(EngineUnderTest engine) {
    assertThat(partitions(engine, "partitionBy")).containsExactly(2, 2, 2, 2);
    assertThat(partitions(engine, "identity")).containsExactly(2, 2, 2, 2);
  }

  @Rule(number = "9.9", title = "Trident's shuffle")
  void shuffle(EngineUnderTest engine) {
    assertThat(partitions(engine, "shuffle")).hasSize(DAVES_ROWS.size()).doesNotHaveDuplicates();
  }

  @Rule(number = "9.10", title = "Trident's broadcast")
  void broadcast(EngineUnderTest engine) {
    assertThat(partitions(engine, "broadcast"))
        .isEqualTo(
            DAVES_ROWS.stream().flatMap(row -> IntStream.range(0, PARTITIONS).boxed()).toList());
  }

  @Rule(number = "9.11", title = "Trident's global")
  void global(EngineUnderTest engine) {
    assertThat(partitions(engine, "global")).containsExactly(0, 0, 0, 0);
  }

  @Rule(number = "9.12", title = "Trident's batchGlobal")
  void batchGlobal(EngineUnderTest engine) {
    assertThat(partitions(engine, "batchGlobal")).containsExactly(1, 1, 2, 2);
  }

  @Rule(number = "9.13", title = "Trident's partition by a custom grouping")
  void custom(EngineUnderTest engine) {
    // The grouping picks the transaction id plus the length of the text, modulo 5.
    assertThat(partitions(engine, "custom")).containsExactly(4, 4, 2, 1);
  }
}
