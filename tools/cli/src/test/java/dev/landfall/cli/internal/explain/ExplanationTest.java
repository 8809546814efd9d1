package dev.landfall.cli.internal.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.testing.TestPlannerBolt;
import org.apache.storm.testing.TestPlannerSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.TupleUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ExplanationTest {
  private final TopologyBuilder builder = new TopologyBuilder();

  @BeforeEach
  void addSpout() {
    builder.setSpout("spout", new TestPlannerSpout(new Fields("user", "day")));
  }

  @Test
  void textAndJsonTellTheSame() throws Exception {
    builder
        .setBolt("count", new TestPlannerBolt(), 3)
        .setNumTasks(4)
        .fieldsGrouping("spout", new Fields("user"));

    List<Explanation> edge = explain("count=42");

    assertThat(ExplanationText.of(edge))
        .isEqualToNormalizingNewlines(
            """
            Topology "t": 2 components, 5 tasks, 4 executors, 2 workers
            On a cluster: 2 slots with at least 256 MB of managed memory, and 2 subtasks for each spout and bolt

            component  kind      tasks  executors  worker  tasks by executor
            spout      spout     6      1          0       [6]
            count      bolt      2-5    3          0       [4]
                                                   1       [2-3] [5]
            __acker    reserved  1      1          0       [1]

            from   to     stream   Storm grouping  Flink partitioner  Beam transform
            spout  count  default  fields(user)    HASH               fields (spout to count)

            On stream "default" of "spout", user = string "42" (type assumed) goes to task 3 (worker 1) of "count". Given as long:42, it goes to task 3 (worker 1).
            """);
    assertThat(ExplanationJson.of(edge))
        .isEqualToIgnoringWhitespace(
            """
            {"version": 1, "topologies": [{"name": "t", "workers": 2, "slots": 2, "slotMegabytes": 256,
              "components": [
                {"id": "spout", "kind": "spout", "tasks": [6], "executors": [{"tasks": [6], "worker": 0}]},
                {"id": "count", "kind": "bolt", "tasks": [2, 3, 4, 5], "executors": [
                  {"tasks": [2, 3], "worker": 1}, {"tasks": [4], "worker": 0}, {"tasks": [5], "worker": 1}]},
                {"id": "__acker", "kind": "reserved", "tasks": [1], "executors": [{"tasks": [1], "worker": 0}]}],
              "edges": [{"from": "spout", "to": "count",
                "subscriptions": [{"stream": "default", "grouping": "fields", "fields": ["user"]}],
                "closesCycle": false, "flinkPartitioner": "HASH", "beamTransform": "fields (spout to count)"}],
              "keys": [{"component": "count", "from": "spout", "stream": "default",
                "key": [{"field": "user", "type": "string", "typeAssumed": true, "value": "42"}],
                "tasks": [3]}]}]}
            """);
  }

  @Test
  void namesCannotSteerTheTerminal() throws Exception {
    builder
        .setBolt("a\u001b[2J\nb", new TestPlannerBolt())
        .fieldsGrouping("spout", new Fields("day"));

    assertThat(ExplanationText.of(explain("a\u001b[2J\nb=\u0007")))
        .doesNotContain("\u001b", "\u0007")
        .contains("a\\u001b[2J\\u000ab  bolt", "string \"\\u0007\"");
  }

  static Stream<Arguments> keys() {
    UUID uuid = UUID.fromString("123e4567-e89b-12d3-a456-426614174000");
    return Stream.of(
        key("one=-42", "-42"),
        key("one=", ""),
        key("one=a,b=c", "a,b=c"),
        key("one=user:7", "user:7"),
        key("one=string:long:7", "long:7"),
        key("one=long:-42", -42L),
        key("one=Integer:-42", -42),
        key("one=short:-3", (short) -3),
        key("one=byte:-3", (byte) -3),
        key("one=double:1.5", 1.5),
        key("one=float:1.5", 1.5f),
        key("one=boolean:true", true),
        key("one=char:x", 'x'),
        key("one=decimal:1.50", new BigDecimal("1.50")),
        key("one=uuid:" + uuid, uuid),
        key("one=bytes:cafe", (Object) new byte[] {(byte) 0xca, (byte) 0xfe}),
        key("one=null:", (Object) null),
        key("one=two=int:7,ann", 7, "ann"),
        key("one=two=a\\,b,", "a,b", ""));
  }

  @ParameterizedTest
  @MethodSource("keys")
  void aKeyGoesWhereStormsFormulaSendsIt(String given, List<Object> key) throws Exception {
    builder.setBolt("one", new TestPlannerBolt(), 101).fieldsGrouping("spout", new Fields("day"));
    builder
        .setBolt("one=two", new TestPlannerBolt(), 101)
        .fieldsGrouping("spout", new Fields("day", "user"));

    Explanation edge = explain(given).get(0);

    List<Integer> tasks = edge.plan().component(key.size() == 1 ? "one" : "one=two").tasks();
    assertThat(edge.keys())
        .map(KeyAnswer::tasks)
        .containsExactly(List.of(tasks.get(TupleUtils.chooseTaskIndex(key, tasks.size()))));
  }

  @Test
  void eachInputWithSuchAKeyIsAnswered() throws Exception {
    builder.setSpout("other", new TestPlannerSpout(new Fields("name")));
    builder.setSpout("pairs", new TestPlannerSpout(new Fields("a", "b")));
    builder.setSpout("rules", new TestPlannerSpout(new Fields("rule")));
    builder
        .setBolt("join", new TestPlannerBolt(), 5)
        .fieldsGrouping("spout", new Fields("user"))
        .partialKeyGrouping("other", new Fields("name"))
        .fieldsGrouping("pairs", new Fields("a", "b"))
        .allGrouping("rules");

    assertThat(explain("join=ann").get(0).keys())
        .map(answer -> answer.fields() + " " + answer.tasks().size())
        .containsExactlyInAnyOrder("[user] 1", "[name] 2");
    assertThat(explain("join=int:1,int:2").get(0).keys())
        .map(KeyAnswer::fields)
        .containsExactly(List.of("a", "b"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          count               | --key is "count". Give a bolt and a value
          cuont=a             | There is no component "cuont". Give --key a bolt with a fields or partialKey grouping: [count].
          print=a             | "print" is not grouped by key: it has shuffle from "spout". Give --key a bolt
          spout=a             | "spout" is not grouped by key: it has no input.
          count=a             | "count" is grouped by [user, day]. Give one value for each field
          count=a,b,c         | "count" is grouped by [user, day]. Give one value for each field
          count=a,caf\ufffd   | --key has characters that the locale
          count=a,long:x      | "x" is not a value of type long. Correct it, or write string:long:x
          count=a,byte:300    | "300" is not a value of type byte
          count=a,boolean:yes | "yes" is not a value of type boolean
          count=a,char:ab     | "ab" is not a value of type char
          count=a,null:b      | "b" is not a value of type null
          """)
  void aBadKeyIsRefusedWithTheRemedy(String given, String message) {
    builder.setBolt("print", new TestPlannerBolt()).shuffleGrouping("spout");
    builder
        .setBolt("count", new TestPlannerBolt())
        .fieldsGrouping("spout", new Fields("user", "day"));

    assertThatThrownBy(() -> explain(given))
        .isInstanceOfSatisfying(
            CommandException.class, refusal -> assertThat(refusal.status()).isEqualTo(2))
        .hasMessageContaining(message);
  }

  @Test
  void aGroupingThatWouldThrowSaysSo() {
    builder.setBolt("count", new TestPlannerBolt()).partialKeyGrouping("spout", new Fields("usr"));

    assertThatThrownBy(() -> explain("count=a"))
        .isInstanceOf(CommandException.class)
        .hasMessageContainingAll("No task gets that key", "usr does not exist");
  }

  private static Arguments key(String given, Object... values) {
    return Arguments.of(given, Arrays.asList(values));
  }

  private List<Explanation> explain(String key) throws Exception {
    Map<String, Object> conf =
        Map.of(Config.TOPOLOGY_WORKERS, 2, Config.TOPOLOGY_ACKER_EXECUTORS, 1);
    Plan plan = Plan.of(Submission.of("t", conf, builder.createTopology()));
    return Explanation.of(List.of(plan), List.of(new KeyQuestion(key)));
  }
}
