package dev.landfall.cli.internal.check;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.programs.Hazards;
import dev.landfall.cli.programs.Modes;
import dev.landfall.cli.testing.CheckOutput;
import dev.landfall.cli.testing.CommandResult;
import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.TestFiles;
import dev.landfall.cli.testing.UserJar;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One run of {@link Hazards} submits most of the topologies. */
class CheckCommandTest {
  private static final String MAIN = Hazards.class.getName();

  @TempDir static Path folder;
  private static Path jar;
  private static String connectors;

  /** Shared by the commands that name the connectors, which then are searched once. */
  private static InProcessLandfall landfall;

  private static CheckOutput result;

  @BeforeAll
  static void check() throws Exception {
    landfall = new InProcessLandfall(folder);
    jar = UserJar.ofPrograms().with("resources/probe.sh", "").write(folder.resolve("app.jar"));
    connectors =
        Stream.concat(
                TestFiles.libraries("storm-kafka-client", "kafka-clients", "jackson-", "guava")
                    .stream(),
                Stream.of(
                        "storm-redis-2.8.3",
                        "jedis-7.0.0",
                        "commons-pool2-2.12.1",
                        "commons-codec-1.19.0",
                        "commons-lang-2.6")
                    .map(TestFiles::outsideJar))
            .map(Path::toString)
            .collect(joining(","));
    result = landfall.check("--local-ttl", 60, "--jars", connectors, jar, MAIN, "all");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sound         |
          kafka         | kafka-rewinds EARLIEST, kafka-skips LATEST
          kafka-resumed | kafka-skips LATEST
          cycle         | unbounded-cycle log
          bounded       |
          unacked       |
          field         | unknown-grouping-field keyed
          state         | state-in-memory tally
          sized         | scheduler-not-named
          strategy      | scheduler-not-named
          sized-acked   |
          stateless     |
          layout        |
          guarded       | setting-without-effect
          own-keys      |
          replay        |
          shell         | missing-script gone
          unreadable    | not-deserializable bolt
          drpc          | drpc-not-named calls
          drpc-named    |
          drpc-local    | drpc-not-named calls
          windows       | state-in-memory b-0, zookeeper-not-named
          trident       | kafka-rewinds spout-in, state-in-memory b-0, zookeeper-not-named
          trident-named | kafka-rewinds spout-in, state-in-memory b-0
          """)
  void aTopologyHasTheseProblemsAndNoOthers(String topology, String problems) {
    assertThat(result.problems(topology))
        .as(result.topologies().get(topology).toString())
        .containsExactlyInAnyOrderElementsOf(
            problems == null ? List.of() : List.of(problems.split(", ", -1)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sound         | needs-slots         |       | 1 slot, one for each worker. A slot needs at least 256 MB
          sized         | needs-slots         |       | at least 960 MB
          layout        | setting-without-effect |    | landfall.layout, which has no effect. There are no layouts any more
          replay        | spout-cannot-replay | deaf  | Spout "deaf" emits no message ids
          kafka         | spout-cannot-replay | once  | AT_MOST_ONCE
          windows       | spout-cannot-replay | spout-in | Trident does not store
          replay        | replays-from-memory | memory | its own worker dies
          sound         | replay-unknown      | log   | does not show where it resumes
          bounded       | needs-slots         |       | 2 slots,
          unacked       | unbounded-cycle     | log   | without ackers
          unacked       | spout-cannot-replay | log   | no ackers
          unacked       | setting-translated  |       | topology.acker.executors
          unacked       | setting-honoured    |       | topology.max.spout.pending
          state         | state-in-memory     | tally | in counts
          shell         | needs-interpreter   | there | Bolt "there" starts bash.
          drpc          | drpc-not-named      | calls | none is named
          drpc-local    | drpc-not-named      | calls | LocalDRPC
          drpc-named    | needs-drpc          | calls | [127.0.0.1]
          trident-named | needs-zookeeper     |       | port 2181 of [127.0.0.1]
          """)
  void aFindingGivesTheFacts(String topology, String code, String component, String facts) {
    assertThat(result.cause(topology, code, component)).contains(facts);
  }

  @ParameterizedTest
  @CsvSource({
    "Hazards, typo, main-failed, , Unknown mode typo",
    "Hazards, late, main-failed-later, , No tuple was acked",
    "Modes, nothing, no-topology, , returned without submitting",
    "Modes, component, invalid-topology, , non-existent component",
    "Modes, name, invalid-topology, , Storm refuses this submission",
    "Modes, field, unknown-grouping-field, count, by field \"wrod\""
  })
  void aMainThatFailsIsAFinding(
      String main, String mode, String code, String component, String cause) throws Exception {
    CheckOutput failed =
        landfall.check(
            "--local-ttl",
            60,
            "--jars",
            connectors,
            jar,
            Modes.class.getPackageName() + "." + main,
            mode);

    assertThat(failed.ofMain())
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.code()).isEqualTo(code);
              assertThat(finding.component()).isEqualTo(component);
              assertThat(finding.cause()).contains(cause);
            });
    assertThat(failed.blockers().isEmpty()).isEqualTo(mode.equals("late"));
  }

  @Test
  void taskIdsAreKnownOnceTheResourceAwareSchedulerIsNamed() throws Exception {
    CheckOutput named =
        landfall.check(
            "-c",
            "storm.scheduler=org.apache.storm.scheduler.resource.ResourceAwareScheduler",
            "--jars",
            connectors,
            jar,
            MAIN,
            "sized");

    assertThat(named.problems("sized")).isEmpty();
    assertThat(named.cause("sized", "setting-translated", "stored"))
        .contains("topology.component.resources.onheap.memory.mb");
  }

  @Test
  void aMainThatNeverReturnsIsCheckedWithANote() throws Exception {
    CheckOutput sleeping =
        new InProcessLandfall(folder).check("--local-ttl=0", jar, Modes.class.getName(), "sleep");

    assertThat(sleeping.topologies()).containsOnlyKeys("program");
    assertThat(sleeping.ofMain())
        .map(CheckOutput.Finding::code)
        .containsExactly("main-still-running");
  }

  @Test
  void theTextKeepsNamesAsTextAndValuesToItself() throws Exception {
    CommandResult text = landfall.run("check", "--jars", connectors, jar, MAIN, "tuned");

    assertThat(text.assertStatus(0).err()).contains("running " + MAIN + ".main");
    assertThat(text.out())
        .startsWith("Topology \"tuned\": ready\n")
        .contains(
            "note setting-honoured\n    These settings work as on Storm: topology.worker.childopts.",
            "note setting-without-effect in \"a\\u001b[2J\\u000aVerdict: b\"\n")
        .endsWith("\nVerdict: ready\n")
        .doesNotContain("hunter2", "\u001b");
  }

  @Test
  void localAlsoWarnsOfWhatOnlyAWorkersProcessReads() throws Exception {
    CommandResult local =
        landfall.run(
            "local",
            "--local-ttl=0",
            "-c",
            "topology.debug=false",
            "--jars",
            connectors,
            jar,
            MAIN,
            "tuned");

    assertThat(local.assertStatus(0).err().lines().filter(line -> line.contains("Without effect")))
        .map(line -> line.replaceFirst("\\. .*", ""))
        .containsExactly(
            "landfall: Without effect: topology.worker.childopts",
            "landfall: Without effect: topology.component.cpu.pcore.percent, topology.component.resources.map");
  }

  @Test
  void wrongUsageIsNoVerdict() throws Exception {
    CommandResult wrong = new InProcessLandfall(folder).run("check", jar, "com.example.Gone");

    wrong.assertRefused(2, "There is no class com.example.Gone");
    assertThat(wrong.out()).isEmpty();
  }
}
