package dev.landfall.conformance.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.samples.SampleGrouping;
import dev.landfall.conformance.internal.samples.SampleRecords;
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
 * Section 12: groupings in native programs. An engine that has no native program runs them as a
 * topology.
 */
@Execution(ExecutionMode.CONCURRENT)
class NativeGroupingRules {
  private static final List<Integer> NUMBERS =
      IntStream.range(0, SampleRecords.COUNT).boxed().toList();

  private static final Experiment AS_TOPOLOGY =
      Fixtures.untilOutcomes(
          4 * SampleRecords.COUNT,
          Fixtures.EVEN,
          () -> {
            TopologyBuilder builder =
                Fixtures.spoutOnly(
                    new ProbeSpout(SampleRecords.FIELDS.toArray(String[]::new))
                        .stream("any", "n", "key").stream("direct", "n").stream(
                                "batch", "batch", "n")
                            .times(
                                SampleRecords.COUNT,
                                (task, n) -> {
                                  task.out().emit(SampleRecords.values(n), n);
                                  task.out().emit("any", new Values(n, SampleRecords.anyKey(n)), n);
                                  task.out()
                                      .emitDirect(
                                          task.context()
                                              .getComponentTasks(SampleGrouping.DIRECT.name())
                                              .get(SampleRecords.target(n)),
                                          "direct",
                                          new Values(n),
                                          n);
                                  task.out()
                                      .emit(
                                          "batch",
                                          new Values(
                                              new TransactionAttempt(SampleRecords.batch(n), 0), n),
                                          n);
                                }));
            for (SampleGrouping grouping : SampleGrouping.values()) {
              ProbeBolt bolt =
                  new ProbeBolt()
                      .quiet()
                      .acking(
                          (task, tuple) ->
                              grouping.recordArrival(
                                  task.journal().directory().toString(),
                                  task.context().getThisTaskIndex(),
                                  tuple.getIntegerByField("n")));
              subscribe(
                  grouping,
                  builder.setBolt(grouping.name(), bolt).setNumTasks(SampleGrouping.TASKS));
            }
            return builder;
          });

  /**
   * For Trident's repartitionings, this uses the groupings that Trident's {@code Stream} gives to
   * Storm.
   */
  private static BoltDeclarer subscribe(SampleGrouping grouping, BoltDeclarer bolt) {
    return switch (grouping) {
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
      case CUSTOM -> bolt.customGrouping("spout", new SampleRecords.Scatter());
      case BATCH_GLOBAL -> bolt.customGrouping("spout", "batch", new IndexHashGrouping(0));
      case PARTITION -> bolt.customGrouping("spout", "batch", new SampleRecords.Scatter());
    };
  }

  @Rule(number = "12.1", title = "Native shuffles are even")
  void shuffles(EngineUnderTest engine) {
    int share = SampleRecords.COUNT / SampleGrouping.TASKS;
    assertShares(engine, SampleGrouping.SHUFFLE, share, share);
    assertShares(engine, SampleGrouping.LOCAL_OR_SHUFFLE, share, share);
    // The mean is 48 with a deviation of 6.2.
    assertShares(engine, SampleGrouping.NONE, 10, 92);
  }

  @Rule(number = "12.2", title = "Native fields picks Storm's index")
  void fields(EngineUnderTest engine) {
    assertAsOnStorm(
        engine,
        SampleGrouping.BY_WORD,
        SampleGrouping.BY_NUMBER_AND_WORD,
        SampleGrouping.BY_BYTES_AND_RATIO,
        SampleGrouping.BY_ANY_KEY);
  }

  @Rule(number = "12.3", title = "Native all and global reach Storm's tasks")
  void allAndGlobal(EngineUnderTest engine) {
    assertAsOnStorm(engine, SampleGrouping.ALL, SampleGrouping.GLOBAL);
  }

  @Rule(number = "12.4", title = "Native direct, partial key and custom follow Storm")
  void chosen(EngineUnderTest engine) {
    assertAsOnStorm(
        engine, SampleGrouping.DIRECT, SampleGrouping.PARTIAL_KEY, SampleGrouping.CUSTOM);
  }

  @Rule(number = "12.5", title = "Trident's names pick Trident's partitions")
  void trident(EngineUnderTest engine) {
    assertAsOnStorm(
        engine,
        SampleGrouping.PARTITION_BY,
        SampleGrouping.BROADCAST,
        SampleGrouping.BATCH_GLOBAL,
        SampleGrouping.PARTITION);
  }

  private static void assertShares(
      EngineUnderTest engine, SampleGrouping grouping, int least, int most) {
    List<List<Integer>> received = grouping.received(engine.observeNativeProgram(AS_TOPOLOGY));
    assertThat(received.stream().flatMap(List::stream).sorted().toList())
        .as("records by %s", grouping)
        .isEqualTo(NUMBERS);
    assertThat(received)
        .as("shares by %s", grouping)
        .allSatisfy(share -> assertThat(share).hasSizeBetween(least, most));
  }

  private static void assertAsOnStorm(EngineUnderTest engine, SampleGrouping... groupings) {
    for (SampleGrouping grouping : groupings) {
      assertThat(grouping.received(engine.observeNativeProgram(AS_TOPOLOGY)))
          .as("records of each task by %s", grouping)
          .anyMatch(task -> !task.isEmpty())
          .isEqualTo(grouping.received(engine.observeOnStorm(AS_TOPOLOGY)));
    }
  }
}
