package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.SEVERAL_WORKERS;
import static dev.landfall.conformance.internal.harness.ClusterPath.TRANSPORT;
import static dev.landfall.conformance.internal.rules.Fixtures.EVEN;
import static dev.landfall.conformance.internal.rules.Fixtures.TWO_WORKERS;
import static dev.landfall.conformance.internal.rules.Fixtures.assertRoutedAsOnStorm;
import static dev.landfall.conformance.internal.rules.Fixtures.numbers;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static dev.landfall.conformance.internal.rules.Fixtures.untilOutcomes;
import static dev.landfall.conformance.internal.rules.Fixtures.with;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.Difference;
import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.trace.Delivery;
import dev.landfall.conformance.internal.trace.Trace;
import dev.landfall.conformance.internal.trace.ValueText;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.storm.Config;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 3: the groupings that Storm provides. */
@Execution(ExecutionMode.CONCURRENT)
class GroupingRules {
  private static final int TUPLES = 240;

  private static final List<@Nullable Object> KEYS =
      Arrays.asList(
          "a",
          "b",
          "the",
          "seven",
          "",
          "polygenelubricants",
          null,
          7,
          7L,
          (short) 7,
          -7,
          -7L,
          -100,
          0.0,
          -0.0,
          1.5f,
          true,
          'c',
          new BigInteger("-123456789012345678901234567890"),
          List.of(1, "x"),
          Map.of("k", 1),
          new byte[] {1, -2},
          new int[] {-300, 4},
          new Object[] {"x", new long[] {5}});

  private static final Experiment ONE_WORKER =
      untilOutcomes(
          TUPLES,
          EVEN,
          () -> {
            TopologyBuilder builder =
                spoutOnly(
                    new ProbeSpout("n", "key")
                        .times(TUPLES, (task, n) -> task.out().emit(new Values(n, keyOf(n)), n)));
            builder.setBolt("shuffle", new ProbeBolt(), 2).setNumTasks(4).shuffleGrouping("spout");
            builder
                .setBolt("fields", new ProbeBolt(), 2)
                .setNumTasks(7)
                .fieldsGrouping("spout", new Fields("key"));
            builder
                .setBolt("two fields", new ProbeBolt())
                .setNumTasks(7)
                .fieldsGrouping("spout", new Fields("key", "n"));
            builder.setBolt("global", new ProbeBolt(), 2).setNumTasks(3).globalGrouping("spout");
            builder.setBolt("all", new ProbeBolt(), 2).setNumTasks(3).allGrouping("spout");
            builder
                .setBolt("partial", new ProbeBolt())
                .setNumTasks(5)
                .partialKeyGrouping("spout", new Fields("key"));
            builder
                .setBolt("partial by first", new ProbeBolt())
                .setNumTasks(5)
                .customGrouping("spout", new PartialKeyGrouping());
            return builder;
          });

  /** Tasks 1 and 2 are ackers and 11 is the spout, so the tasks with odd ids share its worker. */
  private static final Experiment TWO_WORKERS_EVEN =
      untilOutcomes(
          TUPLES,
          with(EVEN, Config.TOPOLOGY_WORKERS, 2),
          () -> {
            TopologyBuilder builder = spoutOnly(ProbeSpout.counting(TUPLES));
            builder.setBolt("local", new ProbeBolt(), 4).localOrShuffleGrouping("spout");
            builder.setBolt("none", new ProbeBolt(), 3).noneGrouping("spout");
            builder
                .setBolt("remote", new ProbeBolt())
                .setNumTasks(2)
                .localOrShuffleGrouping("spout");
            return builder;
          });

  /**
   * Returns each array key as a new object, so that an engine that hashed it by identity would pick
   * the wrong task.
   */
  private static @Nullable Object keyOf(int n) {
    Object key = KEYS.get(n % KEYS.size());
    return key != null && key.getClass().isArray()
        ? Utils.javaDeserialize(Utils.javaSerialize(key), Serializable.class)
        : key;
  }

  private static List<String> firstValues(Trace trace) {
    return trace.deliveries().stream().map(delivery -> delivery.values().get(0)).toList();
  }

  @Rule(number = "3.1", title = "Shuffle rotates through the tasks")
  void shuffle(EngineUnderTest engine) {
    Trace bolt = engine.observe(ONE_WORKER).of("shuffle");
    assertThat(firstValues(bolt)).containsExactlyInAnyOrderElementsOf(numbers(TUPLES));
    assertThat(bolt.byTask().values())
        .hasSize(4)
        .allSatisfy(
            task ->
                assertThat(firstValues(task).stream().map(n -> Integer.parseInt(n) % 4).distinct())
                    .as("places in the rotation")
                    .hasSize(1));
  }

  @Rule(
      number = "3.2",
      title = "Load-aware shuffle prefers the sender's worker",
      unless = Difference.EVEN_SHUFFLE,
      onCluster = SEVERAL_WORKERS)
  void loadAwareShuffle(EngineUnderTest engine) {
    // Tasks 3 and 5 share a worker with the spout, task 7.
    Trace bolt =
        engine
            .run(
                untilOutcomes(
                    2 * TUPLES,
                    TWO_WORKERS,
                    () -> {
                      TopologyBuilder builder = spoutOnly(ProbeSpout.counting(2 * TUPLES));
                      builder.setBolt("bolt", new ProbeBolt(), 4).shuffleGrouping("spout");
                      return builder;
                    }))
            .of("bolt");
    assertThat(bolt.received()).containsExactlyInAnyOrderElementsOf(numbers(2 * TUPLES));
    if (engine.claims(Difference.EVEN_SHUFFLE)) {
      assertThat(bolt.shares())
          .hasSize(4)
          .allSatisfy(share -> assertThat(share).isBetween(60, 180));
    } else {
      assertThat(bolt.kind(Delivery.KIND).tasks()).containsExactly(3, 5);
    }
  }

  @Rule(number = "3.3", title = "None draws a task at random", onCluster = TRANSPORT)
  void none(EngineUnderTest engine) {
    Trace bolt = engine.observe(TWO_WORKERS_EVEN).of("none");
    assertThat(bolt.received()).containsExactlyInAnyOrderElementsOf(numbers(TUPLES));
    // The mean is 80 with a deviation of 7.3, so chance leaves these bounds once in 10^9 runs.
    assertThat(bolt.shares()).hasSize(3).allSatisfy(share -> assertThat(share).isBetween(33, 127));
    assertThat(bolt.receivedByIndex().get(0).stream().map(n -> Integer.parseInt(n) % 3).distinct())
        .as("places in a rotation")
        .hasSizeGreaterThan(1);
  }

  @Rule(
      number = "3.4",
      title = "Local or shuffle stays in the worker if it can",
      onCluster = TRANSPORT)
  void localOrShuffle(EngineUnderTest engine) {
    Trace trace = engine.observe(TWO_WORKERS_EVEN);
    assertThat(trace.of("local").shares()).containsExactly(TUPLES / 2, 0, TUPLES / 2, 0);
    assertThat(trace.of("remote").shares()).containsExactly(TUPLES / 2, TUPLES / 2);
    assertThat(trace.of("local").received()).containsExactlyInAnyOrderElementsOf(numbers(TUPLES));
    assertThat(trace.of("remote").received()).containsExactlyInAnyOrderElementsOf(numbers(TUPLES));
  }

  @Rule(number = "3.5", title = "Fields hashes the key")
  void fields(EngineUnderTest engine) {
    Trace trace = engine.observe(ONE_WORKER);
    assertHashed(trace.of("fields"), n -> new @Nullable Object[] {keyOf(n)});
    assertHashed(trace.of("two fields"), n -> new @Nullable Object[] {keyOf(n), n});
    assertRoutedAsOnStorm(engine, ONE_WORKER, "fields");
    assertRoutedAsOnStorm(engine, ONE_WORKER, "two fields");
  }

  private static void assertHashed(Trace bolt, IntFunction<@Nullable Object[]> keys) {
    assertThat(firstValues(bolt)).containsExactlyInAnyOrderElementsOf(numbers(TUPLES));
    List<Integer> tasks = bolt.tasks();
    for (Delivery delivery : bolt.deliveries()) {
      @Nullable Object[] key = keys.apply(Integer.parseInt(delivery.values().get(0)));
      assertThat(tasks.indexOf(delivery.targetTask()))
          .as("index of the task that got key %s", ValueText.of(key))
          .isEqualTo(Math.floorMod(Arrays.deepHashCode(key), tasks.size()));
    }
  }

  @Rule(number = "3.6", title = "Global picks the lowest task")
  void global(EngineUnderTest engine) {
    assertThat(engine.observe(ONE_WORKER).of("global").shares()).containsExactly(TUPLES, 0, 0);
    assertRoutedAsOnStorm(engine, ONE_WORKER, "global");
  }

  @Rule(number = "3.7", title = "All copies to every task")
  void all(EngineUnderTest engine) {
    assertThat(engine.observe(ONE_WORKER).of("all").shares())
        .as("copies that each task got")
        .containsExactly(TUPLES, TUPLES, TUPLES);
    assertRoutedAsOnStorm(engine, ONE_WORKER, "all");
  }

  @Rule(number = "3.8", title = "Partial key picks the less used of two tasks")
  void partialKey(EngineUnderTest engine) {
    List<Delivery> deliveries = engine.observe(ONE_WORKER).of("partial").deliveries();
    assertThat(deliveries).hasSize(TUPLES);
    assertThat(
            deliveries.stream()
                .collect(
                    groupingBy(
                        d -> Integer.parseInt(d.values().get(0)) % KEYS.size(),
                        mapping(Delivery::targetTask, toSet())))
                .values())
        .as("tasks of each key")
        .allMatch(tasks -> tasks.size() <= 2)
        .anyMatch(tasks -> tasks.size() == 2);
    assertRoutedAsOnStorm(engine, ONE_WORKER, "partial");
    assertRoutedAsOnStorm(engine, ONE_WORKER, "partial by first");
  }
}
