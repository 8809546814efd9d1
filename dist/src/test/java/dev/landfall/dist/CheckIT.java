package dev.landfall.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.dist.programs.Hazards;
import dev.landfall.dist.programs.Program;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One main submits most of the topologies, and then sleeps for ever. */
@Execution(ExecutionMode.CONCURRENT)
class CheckIT {
  private static final String MAIN = Hazards.class.getName();

  @TempDir static Path folder;
  private static Path jar;
  private static String connectors;
  private static CheckResult result;

  @BeforeAll
  static void check() throws Exception {
    jar = Home.packWithScript(folder.resolve("app.jar"));
    connectors =
        Connectors.jars(
                "storm-kafka-client",
                "kafka-clients",
                "jackson-core",
                "jackson-databind",
                "jackson-annotations",
                "commons-lang",
                "guava",
                "storm-redis",
                "jedis",
                "commons-pool2",
                "commons-codec")
            .stream()
            .map(Path::toString)
            .collect(joining(","));
    result = CheckResult.run(folder, "--local-ttl", 10, "--jars", connectors, jar, MAIN, "all");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sound         |
          kafka         | kafka-rewinds EARLIEST, kafka-skips LATEST, kafka-rewinds TIMESTAMP, spout-cannot-replay once
          cycle         | unbounded-cycle log
          bounded       |
          unacked       | unbounded-cycle log, spout-cannot-replay log
          field         | unknown-grouping-field keyed
          state         | state-in-memory tally, state-in-memory stateful
          sized         | scheduler-not-named, setting-without-effect stored
          strategy      | scheduler-not-named, setting-without-effect
          sized-acked   | setting-without-effect stored
          stateless     | setting-without-effect relay
          own-keys      |
          replay        | spout-cannot-replay deaf, spout-cannot-replay memory
          shell         | missing-script gone
          unreadable    | not-deserializable bolt, invalid-setting
          drpc          | drpc-not-named calls
          drpc-named    |
          drpc-local    | drpc-not-named calls
          windows       | spout-cannot-replay spout-in, state-in-memory b-0, zookeeper-not-named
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
          sound         | needs-slots         |       | 1 slot, in the pinned layout
          sound         | replay-unknown      | log   | does not show where it resumes
          bounded       | needs-slots         |       | 3 slots, in the spread layout
          bounded       | needs-shared-folder |       | On Beam
          bounded       | setting-translated  |       | topology.workers
          bounded       | setting-honoured    |       | topology.max.spout.pending
          state         | state-in-memory     | tally | in counts
          shell         | needs-interpreter   | there | It starts bash.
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
    "Program, nothing, no-topology, , returned without submitting",
    "Program, component, invalid-topology, , non-existent component",
    "Program, name, invalid-topology, , Storm refuses this submission",
    "Program, field, unknown-grouping-field, probe, by field \"wrod\""
  })
  void aMainThatFailsIsAFinding(
      String main, String mode, String code, String component, String cause) throws Exception {
    CheckResult failed =
        CheckResult.run(
            folder,
            "--local-ttl",
            60,
            "--jars",
            connectors,
            jar,
            Program.class.getPackageName() + "." + main,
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
  void memoryIsTranslatedOnceTheResourceAwareSchedulerIsNamed() throws Exception {
    CheckResult named =
        CheckResult.run(
            folder,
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
  void theTextKeepsNamesAsTextAndValuesToItself() throws Exception {
    try (Child child =
        new Child(
            folder,
            List.of(
                "env",
                "STORM_EXT_CLASSPATH=" + folder,
                Home.LAUNCHER,
                "check",
                "--jars",
                connectors,
                jar,
                MAIN,
                "tuned"))) {
      child.assertExits(0);

      assertThat(child.err()).contains("running " + MAIN + ".main");
      assertThat(child.out())
          .startsWith("Topology \"tuned\": ready with warnings\n")
          .contains(
              "warning ext-classpath\n",
              "warning setting-without-effect\n    Without effect: topology.worker.childopts.",
              "warning setting-without-effect in \"a\\u001b[2J\\u000aVerdict: b\"\n")
          .endsWith("\nVerdict: ready with warnings\n")
          .doesNotContain("hunter2", "\u001b");
    }
  }

  @Test
  void localAndPackageWarnOfTheSameSettings(@TempDir Path own) throws Exception {
    try (Child local =
            Child.landfall(
                own,
                "local",
                "--local-ttl",
                0,
                "-c",
                "topology.debug=false",
                "--jars",
                connectors,
                jar,
                MAIN,
                "tuned");
        Child pack =
            Child.landfall(
                own, "package", "-o", "job.jar", "--jars", connectors, jar, MAIN, "tuned")) {
      for (Child child : List.of(local, pack)) {
        child.assertExits(0);
        assertThat(child.err().lines().filter(line -> line.contains("Without effect")))
            .map(line -> line.replaceFirst("\\. .*", ""))
            .containsExactly(
                "landfall: Without effect: topology.worker.childopts",
                "landfall: Without effect: topology.component.cpu.pcore.percent, topology.component.resources.map");
      }
    }
  }

  @Test
  void wrongUsageIsNoVerdict() throws Exception {
    try (Child child = Child.landfall(folder, "check", jar, "com.example.Gone")) {
      child.assertExits(2);
      assertThat(child.out()).isEmpty();
      assertThat(child.err()).contains("There is no class com.example.Gone").hasLineCount(1);
    }
  }
}
