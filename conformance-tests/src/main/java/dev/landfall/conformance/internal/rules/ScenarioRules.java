package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.rules.Fixtures.EVEN;
import static dev.landfall.conformance.internal.rules.Fixtures.numbers;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static dev.landfall.conformance.internal.rules.Fixtures.untilOutcomes;
import static dev.landfall.conformance.internal.rules.Fixtures.with;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.trace.Delivery;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 9: one reference topology for each grouping. */
@Execution(ExecutionMode.CONCURRENT)
class ScenarioRules {
  private static final List<String> NAMES =
      List.of("nathan", "mike", "jackson", "golda", "bertels", "ada");
  private static final List<String> SENTENCES =
      List.of(
          "the cow jumped over the moon",
          "four score and seven years ago",
          "snow white and the seven dwarfs",
          "the end and all");

  private static ProbeBolt exclaiming() {
    return new ProbeBolt("word")
        .acking((task, tuple) -> task.out().emit(tuple, new Values(tuple.getString(0) + "!!!")));
  }

  /** Ten spout tasks emit the words, which pass two exclaiming bolts by the given grouping. */
  private static Trace exclaimed(
      EngineUnderTest engine, List<String> words, BiConsumer<BoltDeclarer, String> grouping) {
    Trace trace =
        engine.run(
            untilOutcomes(
                10 * words.size(),
                EVEN,
                () -> {
                  var builder = new TopologyBuilder();
                  builder.setSpout("word", ProbeSpout.emitting("word", words), 10);
                  grouping.accept(builder.setBolt("exclaim1", exclaiming(), 3), "word");
                  grouping.accept(builder.setBolt("exclaim2", exclaiming(), 2), "exclaim1");
                  builder.setBolt("out", new ProbeBolt()).globalGrouping("exclaim2");
                  return builder;
                }));
    assertThat(trace.of("out").received())
        .containsExactlyInAnyOrderElementsOf(
            words.stream()
                .flatMap(word -> Collections.nCopies(10, word + "!!!!!!").stream())
                .toList());
    assertThat(trace.of("exclaim1").tasks()).containsExactly(2, 3, 4);
    return trace;
  }

  private static TopologyBuilder wordCount() {
    TopologyBuilder builder = spoutOnly(ProbeSpout.emitting("sentence", SENTENCES));
    builder
        .setBolt(
            "split",
            new ProbeBolt("word")
                .acking(
                    (task, tuple) ->
                        Pattern.compile(" ")
                            .splitAsStream(tuple.getString(0))
                            .forEach(word -> task.out().emit(tuple, new Values(word)))),
            8)
        .shuffleGrouping("spout");
    var counts = new HashMap<String, Integer>();
    builder
        .setBolt(
            "count",
            new ProbeBolt("word", "count")
                .acking(
                    (task, tuple) ->
                        task.out()
                            .emit(
                                tuple,
                                new Values(
                                    tuple.getString(0),
                                    counts.merge(tuple.getString(0), 1, Integer::sum)))),
            12)
        .fieldsGrouping("split", new Fields("word"));
    return builder;
  }

  private static Map<String, Set<Integer>> tasksByWord(
      EngineUnderTest engine, Map<String, Object> conf) {
    return engine
        .run(untilOutcomes(SENTENCES.size(), conf, ScenarioRules::wordCount))
        .of("count")
        .deliveries()
        .stream()
        .collect(groupingBy(Delivery::text, mapping(Delivery::targetTask, toSet())));
  }

  @Rule(number = "9.1", title = "Exclamation by shuffle")
  void shuffle(EngineUnderTest engine) {
    assertThat(exclaimed(engine, NAMES, BoltDeclarer::shuffleGrouping).of("exclaim1").shares())
        .containsExactly(20, 20, 20);
  }

  @Rule(number = "9.2", title = "Exclamation by none")
  void none(EngineUnderTest engine) {
    // The mean is 100 with a deviation of 8.2.
    assertThat(exclaimed(engine, numbers(30), BoltDeclarer::noneGrouping).of("exclaim1").shares())
        .allSatisfy(share -> assertThat(share).isBetween(48, 152));
  }

  @Rule(number = "9.3", title = "Word count by fields")
  void fields(EngineUnderTest engine) {
    assertThat(tasksByWord(engine, Map.of()))
        .contains(entry("the", Set.of(6)), entry("seven", Set.of(2)))
        .allSatisfy((word, tasks) -> assertThat(tasks).hasSize(1));
    assertThat(tasksByWord(engine, Map.of(Config.TOPOLOGY_MAX_TASK_PARALLELISM, 3)))
        .contains(entry("the", Set.of(3)), entry("seven", Set.of(2)));
  }

  @Rule(number = "9.4", title = "Numbers to all")
  void all(EngineUnderTest engine) {
    List<List<Integer>> triples = List.of(List.of(1, 2, 3), List.of(4, 5, 6));
    Trace trace =
        engine.run(
            untilOutcomes(
                4,
                Map.of(),
                () -> {
                  var builder = new TopologyBuilder();
                  builder.setSpout("myIntsSpout", ProbeSpout.emitting("ints", triples), 2);
                  builder
                      .setBolt(
                          "randomIntGetterBolt",
                          new ProbeBolt("int")
                              .acking(
                                  (task, tuple) ->
                                      task.out()
                                          .emit(
                                              tuple,
                                              new Values(
                                                  ((List<?>) tuple.getValue(0))
                                                      .get(task.context().getThisTaskIndex())))),
                          3)
                      .allGrouping("myIntsSpout");
                  builder
                      .setBolt("testBolt", new ProbeBolt())
                      .shuffleGrouping("randomIntGetterBolt");
                  return builder;
                }));
    assertThat(trace.of("randomIntGetterBolt").channels().values())
        .hasSize(2 * 3)
        .allSatisfy(
            channel ->
                assertThat(channel)
                    .extracting(Delivery::text)
                    .containsExactly("[1, 2, 3]", "[4, 5, 6]"));
    assertThat(trace.of("testBolt").received())
        .containsExactlyInAnyOrder("1", "1", "2", "2", "3", "3", "4", "4", "5", "5", "6", "6");
  }

  @Rule(number = "9.5", title = "Top words by global")
  void global(EngineUnderTest engine) {
    var counts = new HashMap<String, Integer>();
    Trace top =
        engine
            .run(
                untilOutcomes(
                    SENTENCES.size(),
                    Map.of(),
                    () -> {
                      TopologyBuilder builder = wordCount();
                      builder
                          .setBolt(
                              "TopN",
                              new ProbeBolt()
                                  .acking(
                                      (task, tuple) -> {
                                        counts.put(tuple.getString(0), tuple.getInteger(1));
                                        task.journal()
                                            .note(
                                                "top",
                                                counts.entrySet().stream()
                                                    .sorted(
                                                        Map.Entry
                                                            .<String, Integer>comparingByValue()
                                                            .reversed())
                                                    .limit(3)
                                                    .toList());
                                      }),
                              3)
                          .globalGrouping("count");
                      return builder;
                    }))
            .of("TopN");
    assertThat(top.tasks()).containsExactly(1, 2, 3);
    assertThat(top.shares()).containsExactly(22, 0, 0);
    assertThat(top.facts("top")).endsWith("[the=4, and=3, seven=2]");
  }

  @Rule(number = "9.6", title = "Exclamation by local or shuffle")
  void localOrShuffle(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            untilOutcomes(
                NAMES.size(),
                with(EVEN, Config.TOPOLOGY_WORKERS, 3),
                () -> {
                  var builder = new TopologyBuilder();
                  builder.setSpout("word", ProbeSpout.emitting("word", NAMES));
                  builder.setBolt("exclaim1", exclaiming()).shuffleGrouping("word");
                  builder.setBolt("exclaim2", exclaiming(), 3).localOrShuffleGrouping("exclaim1");
                  builder.setBolt("far", new ProbeBolt(), 2).localOrShuffleGrouping("exclaim1");
                  return builder;
                }));
    assertThat(trace.of("exclaim2").channels()).containsOnlyKeys("4 -> 7");
    assertThat(trace.of("exclaim2").received())
        .isEqualTo(NAMES.stream().map(name -> name + "!!!").toList());
    assertThat(trace.of("far").shares()).containsExactly(3, 3);
  }

  @Rule(number = "9.7", title = "Two streams by direct")
  void direct(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            untilOutcomes(
                2,
                Map.of(),
                () -> {
                  TopologyBuilder builder =
                      spoutOnly(ProbeSpout.emitting("word", List.of("a", "b")));
                  builder
                      .setBolt(
                          "exclaim1",
                          new ProbeBolt("word")
                              .directStream("outPutStream1", "word").stream("outPutStream2", "word")
                                  .acking(
                                      (task, tuple) -> {
                                        int first =
                                            task.context().getComponentTasks("testBolt").get(1);
                                        task.out()
                                            .emitDirect(
                                                first,
                                                "outPutStream1",
                                                tuple,
                                                new Values(tuple.getString(0) + "!"));
                                        task.out()
                                            .emitDirect(
                                                first, tuple, new Values(tuple.getString(0)));
                                        task.out()
                                            .emitDirect(
                                                task.context()
                                                    .getComponentTasks("testBolt2")
                                                    .get(1),
                                                "outPutStream2",
                                                tuple,
                                                new Values(tuple.getString(0) + "!!"));
                                      }))
                      .shuffleGrouping("spout");
                  builder
                      .setBolt("testBolt", new ProbeBolt(), 3)
                      .directGrouping("exclaim1", "outPutStream1")
                      .directGrouping("exclaim1");
                  builder
                      .setBolt("testBolt2", new ProbeBolt(), 2)
                      .directGrouping("exclaim1", "outPutStream2");
                  return builder;
                }));
    assertThat(trace.of("testBolt").receivedByIndex())
        .containsExactly(List.of(), List.of("a!", "a", "b!", "b"), List.of());
    assertThat(trace.of("testBolt2").receivedByIndex())
        .containsExactly(List.of(), List.of("a!!", "b!!"));
  }
}
