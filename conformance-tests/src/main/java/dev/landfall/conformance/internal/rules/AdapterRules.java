package dev.landfall.conformance.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.adapters.Route;
import dev.landfall.conformance.internal.adapters.Samples;
import dev.landfall.conformance.internal.harness.Cluster;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.trident.partition.IndexHashGrouping;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Section 12: groupings in native programs. An engine that has no adapter runs them as a topology.
 */
@Execution(ExecutionMode.CONCURRENT)
class AdapterRules {
  private static final List<Integer> NUMBERS = IntStream.range(0, Samples.COUNT).boxed().toList();

  private static final Experiment AS_TOPOLOGY =
      Fixtures.settling(
          4 * Samples.COUNT,
          Fixtures.EVEN,
          () -> {
            TopologyBuilder builder =
                Fixtures.spoutOnly(
                    new ProbeSpout(Samples.FIELDS.toArray(String[]::new))
                        .stream("any", "n", "key").stream("direct", "n").stream(
                                "batch", "batch", "n")
                            .times(
                                Samples.COUNT,
                                (task, n) -> {
                                  task.out().emit(Samples.values(n), n);
                                  task.out().emit("any", new Values(n, Samples.anyKey(n)), n);
                                  task.out()
                                      .emitDirect(
                                          task.context()
                                              .getComponentTasks(Route.DIRECT.name())
                                              .get(Samples.target(n)),
                                          "direct",
                                          new Values(n),
                                          n);
                                  task.out()
                                      .emit(
                                          "batch",
                                          new Values(
                                              new TransactionAttempt(Samples.batch(n), 0), n),
                                          n);
                                }));
            for (Route route : Route.values()) {
              ProbeBolt bolt =
                  new ProbeBolt()
                      .quiet()
                      .acking(
                          (task, tuple) ->
                              route.arrive(
                                  task.journal().directory().toString(),
                                  task.context().getThisTaskIndex(),
                                  tuple.getIntegerByField("n")));
              subscribe(route, builder.setBolt(route.name(), bolt).setNumTasks(Route.TASKS));
            }
            return builder;
          });

  /** Trident's own are the groupings that its {@code Stream} gives to Storm. */
  private static BoltDeclarer subscribe(Route route, BoltDeclarer bolt) {
    return switch (route) {
      case SHUFFLE -> bolt.shuffleGrouping("spout");
      case NONE -> bolt.noneGrouping("spout");
      case LOCAL_OR_SHUFFLE -> bolt.localOrShuffleGrouping("spout");
      case BY_WORD, PARTITION_BY -> bolt.fieldsGrouping("spout", new Fields("word"));
      case BY_NUMBER_AND_WORD -> bolt.fieldsGrouping("spout", new Fields("number", "word"));
      case BY_BYTES_AND_RATIO -> bolt.fieldsGrouping("spout", new Fields("bytes", "ratio"));
      case BY_ANY_KEY -> bolt.fieldsGrouping("spout", "any", new Fields("key"));
      case ALL, BROADCAST -> bolt.allGrouping("spout");
      case GLOBAL -> bolt.globalGrouping("spout");
      case DIRECT -> bolt.directGrouping("spout", "direct");
      case PARTIAL_KEY -> bolt.partialKeyGrouping("spout", new Fields("word"));
      case CUSTOM -> bolt.customGrouping("spout", new Samples.Scatter());
      case BATCH_GLOBAL -> bolt.customGrouping("spout", "batch", new IndexHashGrouping(0));
      case PARTITION -> bolt.customGrouping("spout", "batch", new Samples.Scatter());
    };
  }

  @Rule(number = "12.1", title = "Native shuffles are even")
  void shuffles(Cluster cluster) {
    int share = Samples.COUNT / Route.TASKS;
    assertShares(cluster, Route.SHUFFLE, share, share);
    assertShares(cluster, Route.LOCAL_OR_SHUFFLE, share, share);
    // The mean is 48 with a deviation of 6.2.
    assertShares(cluster, Route.NONE, 10, 92);
  }

  @Rule(number = "12.2", title = "Native fields picks Storm's index")
  void fields(Cluster cluster) {
    assertAsOnStorm(
        cluster,
        Route.BY_WORD,
        Route.BY_NUMBER_AND_WORD,
        Route.BY_BYTES_AND_RATIO,
        Route.BY_ANY_KEY);
  }

  @Rule(number = "12.3", title = "Native all and global reach Storm's tasks")
  void allAndGlobal(Cluster cluster) {
    assertAsOnStorm(cluster, Route.ALL, Route.GLOBAL);
  }

  @Rule(number = "12.4", title = "Native direct, partial key and custom follow Storm")
  void chosen(Cluster cluster) {
    assertAsOnStorm(cluster, Route.DIRECT, Route.PARTIAL_KEY, Route.CUSTOM);
  }

  @Rule(number = "12.5", title = "Trident's names pick Trident's partitions")
  void trident(Cluster cluster) {
    assertAsOnStorm(
        cluster, Route.PARTITION_BY, Route.BROADCAST, Route.BATCH_GLOBAL, Route.PARTITION);
  }

  private static void assertShares(Cluster cluster, Route route, int least, int most) {
    List<List<Integer>> received = route.received(cluster.observeAdapter(AS_TOPOLOGY));
    assertThat(received.stream().flatMap(List::stream).sorted().toList())
        .as("records by %s", route)
        .isEqualTo(NUMBERS);
    assertThat(received)
        .as("shares by %s", route)
        .allSatisfy(share -> assertThat(share).hasSizeBetween(least, most));
  }

  private static void assertAsOnStorm(Cluster cluster, Route... routes) {
    for (Route route : routes) {
      assertThat(route.received(cluster.observeAdapter(AS_TOPOLOGY)))
          .as("records of each task by %s", route)
          .anyMatch(task -> !task.isEmpty())
          .isEqualTo(route.received(cluster.oracle().observe(AS_TOPOLOGY)));
    }
  }
}
