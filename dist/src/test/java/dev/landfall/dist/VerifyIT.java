package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.dist.programs.AllExamples;
import dev.landfall.dist.programs.Clocked;
import dev.landfall.dist.programs.Production;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Runs the trials of {@code verify}. {@code VerifyCommandTest} has what comes before them. */
@Tag("full")
@Execution(ExecutionMode.CONCURRENT)
class VerifyIT {
  private static final String WORD_COUNT = "dev.landfall.examples.WordCount";

  /** Forty sentences, in format 1. It stays as it is, so that every release must open it. */
  private static final Path STORED = Home.resource("recordings/word-count-1.recording");

  @TempDir Path folder;

  /** Of the others, All emits random numbers, and Drpc has no spout that can be recorded. */
  @Test
  void theDeterministicExamplesAreEqualOnBothBackends() throws Exception {
    String out =
        verify(
                programs(),
                AllExamples.class.getName(),
                "Direct",
                "Global",
                "LocalOrShuffle",
                "None",
                "Shuffle",
                "WordCount",
                "Trident:partitionBy",
                "--jars=" + Home.EXAMPLES,
                "--engine=flink,beam",
                "--tuples=60")
            .result();

    assertThat(out).endsWith("Verdict: equal\n");
    assertThat(out.lines().filter(line -> line.matches("from .* Storm +(flink|beam)"))).hasSize(14);
    assertThat(out)
        .containsPattern("exclaim1 +outPutStream1 +testBolt +direct +in order +equal +3 +3")
        .containsPattern("spout +default +split +shuffle +totals +equal +60 +60")
        .containsPattern("split +default +count +fields +by task +equal +360 +360")
        .containsPattern("spout +\\(acks\\) .* equal +60 +60")
        .containsPattern("spout-rows-partitionBy +s1 +b-0 +fields +in order +equal +5 +5");
  }

  @Test
  void aPlantedMisroutingIsCaughtInAStoredRecording() throws Exception {
    try (Child child =
        new Child(
            folder,
            List.of(
                misroutingLandfall(), "verify", Home.EXAMPLES, WORD_COUNT, "--replay", STORED))) {
      child.assertExits(1);
      assertThat(child.out())
          .contains("Tuples recorded: 40 from spout")
          .containsPattern("spout +default +split +shuffle +totals +equal")
          .containsPattern(
              """
              First difference, on stream "default" from "split" to "count":
                Storm: (\\["\\w+"]) from task \\d+ to task (\\d+)
                flink: \\1 from task \\d+ to task (?!\\2\\n)\\d+
              """)
          .endsWith("Verdict: different\n");
    }
  }

  @Test
  void whatDiffersInEachRunCanBeIgnoredAndDrpcIsComparedFromRequests() throws Exception {
    Files.writeString(folder.resolve("requests"), "count=ebb\r\ncount=flood\r\n");
    String out =
        verify(
                programs(),
                Clocked.class.getName(),
                "drpc",
                "--tuples=60",
                "--seconds=2",
                "--ignore=stamp:id",
                "--ignore=meta.seen.at",
                "--request=shout=a b",
                "--requests=requests")
            .result();

    assertThat(out)
        .contains("Ignored: by-id:id, by-id:meta.seen.at, stamp:id, stamp:meta.seen.at\n")
        .contains("An ignored field decides the routing from \"stamp\" to \"by-id\"")
        .containsPattern("stamp +default +by-id +fields +totals +equal +60 +60")
        .containsPattern("spout +\\(results\\) .* equal +1 +1")
        .containsPattern("spout\\S* +\\(results\\) .* equal +2 +2")
        .endsWith("Verdict: equal\n");
  }

  @Test
  void aPlantedMisroutingIsCaughtThoughItsKeyIsIgnored() throws Exception {
    assertThat(misrouted("--ignore=id"))
        .contains("To compare all the rest, add: --ignore meta.seen.at\n");
  }

  @Test
  @Tag("exhaustive")
  void aPlantedMisroutingIsCaughtByRoutingAlone() throws Exception {
    assertThat(misrouted("--routing-only")).contains("all values are ignored");
  }

  private String misrouted(String option) throws Exception {
    try (Child child =
        new Child(
            folder,
            List.of(
                misroutingLandfall(),
                "verify",
                option,
                "--tuples=60",
                programs(),
                Clocked.class.getName()))) {
      child.assertExits(1);
      assertThat(child.out())
          .contains("First difference, on stream \"default\" from \"stamp\" to \"by-id\"")
          .endsWith("Verdict: different\n");
      return child.out();
    }
  }

  @Test
  void productionIsNotHarmedAndChanceIsNoMismatch() throws Exception {
    Path harm = Files.createDirectory(folder.resolve("harm"));
    try (Child child =
        verify(
            programs(),
            Production.class.getName(),
            harm,
            "--stub=mail",
            "--stub=b-0-store",
            "--tuples=61",
            "--seconds=120",
            "--record=kept",
            "--format=json")) {
      child.assertExits(1);

      assertThat(harm).isEmptyDirectory();
      assertThat(child.temporaryFolder()).isEmptyDirectory();
      assertThat(folder.resolve("kept")).isNotEmptyFile();
      assertThat(child.err())
          .contains(
              "running " + Production.class.getName() + ".main",
              "\"orders\": these bolts will really run, once in each replay: stamp, tally\n",
              "is not safe to record");
      Map<String, Object> report = Utils.parseJson(child.out());
      assertThat(report)
          .containsEntry("verdict", "not compared")
          .containsEntry("notCompared", List.of());
      assertThat((List<?>) report.get("unsteadyFields")).hasSize(1);
      assertThat(report.get("notes").toString()).contains("main was still running");
      assertThat(rows(report))
          .containsExactlyInAnyOrder(
              "queue stamp 61 equal",
              "queue tally 61 equal",
              "tally mail 122 equal",
              "stamp mail 61 not deterministic",
              "queue null 61 equal",
              "spout-batches b-2-count 1000 equal",
              "b-2-count b-1-count 7 equal",
              "b-1-count b-0-store 7 equal");
    }
  }

  @Test
  void anOldJarWithAShellBoltIsEqual() throws Exception {
    assertThat(
            verify(
                    Home.outsideJar("storm-starter-0.10.0"),
                    "storm.starter.WordCountTopologyNode",
                    "--tuples=10")
                .result())
        .containsPattern("split +default +count +fields +by task +equal +[1-9]")
        .endsWith("Verdict: equal\n");
  }

  @Test
  @Tag("exhaustive")
  void aFluxTopologyIsEqual() throws Exception {
    Path jar = Home.packFlux(folder);

    assertThat(
            verify(
                    jar,
                    "org.apache.storm.flux.Flux",
                    "--resource",
                    "/topology.yaml",
                    "--filter",
                    "/dev.properties",
                    "--tuples=10",
                    "--seconds=120")
                .result())
        .startsWith("Topology \"filtered\"")
        .containsPattern("words +default +count +fields +in order +equal +10 +10");
  }

  private Child verify(Path jar, Object... arguments) throws IOException {
    return Child.landfall(
        folder, Stream.concat(Stream.of("verify", jar), Stream.of(arguments)).toArray());
  }

  private Path programs() throws IOException {
    return Home.packPrograms(folder.resolve("programs.jar"));
  }

  private static Stream<String> rows(Map<String, Object> report) {
    return ((List<Map<String, Map<String, List<Map<String, Object>>>>>) report.get("topologies"))
        .stream()
            .flatMap(topology -> topology.get("engines").get("flink").stream())
            .map(
                row ->
                    "%s %s %s %s"
                        .formatted(
                            row.get("from"),
                            row.get("to"),
                            row.get("tuplesOnEngine"),
                            row.get("result")));
  }

  /** Returns the launcher of an installation that hashes keys as a plain Flink job might. */
  private Path misroutingLandfall() throws IOException {
    Path home = folder.resolve("planted");
    Path launcher = Files.createDirectories(home.resolve("bin")).resolve("landfall");
    Files.copy(Home.LAUNCHER, launcher);
    Files.createSymbolicLink(home.resolve("conf"), Home.PATH.resolve("conf"));
    Path core = Files.createDirectories(home.resolve("lib/core"));
    for (String lib : List.of("cli", "flink", "rpc", "oracle", "verify")) {
      Files.createSymbolicLink(core.resolveSibling(lib), Home.PATH.resolve("lib/" + lib));
    }
    for (Path jar : Home.lib("core")) {
      Files.copy(jar, core.resolve(jar.getFileName()));
    }
    Path source =
        Files.writeString(
            folder.resolve("KeyHash.java"),
            """
            package dev.landfall.internal.routing;
            public final class KeyHash {
              public static int index(java.util.List<Object> values, int[] positions, int tasks) {
                return Math.floorMod(values.get(positions[0]).hashCode(), tasks);
              }
            }
            """);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    try (FileSystem jar =
        FileSystems.newFileSystem(core.resolve("landfall-storm-api-compat.jar"))) {
      Files.write(
          jar.getPath("dev/landfall/internal/routing/KeyHash.class"),
          Files.readAllBytes(folder.resolve("KeyHash.class")));
    }
    return launcher;
  }
}
