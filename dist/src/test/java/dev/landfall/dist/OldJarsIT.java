package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs old jars on the engines. The tests of the package {@code oldjars} have each rewriting. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("full")
class OldJarsIT {
  @TempDir Path folder;

  @Test
  void reachTopologyPrintsItsReachesOnFlink() throws Exception {
    assertPrintsReaches("0.10.0", "storm.starter", "flink");
  }

  @Test
  @Tag("exhaustive")
  void reachTopologyPrintsItsReachesOnBeam() throws Exception {
    assertPrintsReaches("1.2.2", "org.apache.storm.starter", "beam");
  }

  private void assertPrintsReaches(String version, String pack, String engine) throws Exception {
    try (Child child =
        local(
            engine,
            Home.outsideJar("storm-starter-" + version),
            pack + ".ReachTopology",
            "--local-ttl",
            0)) {
      child.assertExits(0);
      assertThat(child.out())
          .contains(
              "Reach of foo.com/blog/1: 16",
              "Reach of engineering.twitter.com/blog/5: 14",
              "Reach of notaurl.com: 0");
    }
  }

  @Test
  @Tag("exhaustive")
  void theScenariosRunUnderTheNamesOfTheLastStorm0OnFlink() throws Exception {
    assertScenariosRun("0.10.0", "flink");
  }

  @Test
  @Tag("exhaustive")
  void theScenariosRunUnderTheNamesOfTheLastStorm0OnBeam() throws Exception {
    assertScenariosRun("0.10.0", "beam");
  }

  @Test
  void theScenariosRunUnderTheNamesOfStorm09OnFlink() throws Exception {
    assertScenariosRun("0.9.6", "flink");
  }

  private void assertScenariosRun(String storm, String engine) throws Exception {
    try (Child child =
        local(
            engine,
            OldJar.scenarios(storm, folder),
            "dev.landfall.examples.Scenarios",
            "--local-ttl",
            0)) {
      child.assertExits(0);

      String out = child.out();
      assertThat(table(out, "shuffle"))
          .containsPattern("exclaim1 +shuffle +2 +1,000 ")
          .containsPattern("exclaim2 +shuffle +all +3,000 ");
      assertThat(table(out, "none")).containsPattern("exclaim2 +none +all +3,000 ");
      assertThat(out)
          .containsPattern("count task 6 counted .*the=")
          .containsPattern("count task 2 counted .*seven=");
      assertThat(table(out, "all")).containsPattern("randomIntGetterBolt +all +all +12 ");
      assertThat(table(out, "global"))
          .containsPattern("TopN +global +1 +[1-9]")
          .containsPattern("TopN +global +2 +0 ");
      assertThat(table(out, "local-or-shuffle"))
          .containsPattern("exclaim2 +localOrShuffle +7 +300 ");
      assertThat(out)
          .contains("testBolt task 4 got [word0!]")
          .doesNotContain("testBolt task 3")
          .contains("[\"dave\",2]", "[\"erin\",1]", "[\"finn\",1]");
      assertThat(rows(out, "partitionBy")).containsExactly("2 a", "2 bb", "2 ccc", "2 dddd");
      assertThat(rows(out, "shuffle"))
          .extracting(row -> row.charAt(0))
          .hasSize(4)
          .doesNotHaveDuplicates();
      assertThat(rows(out, "broadcast")).hasSize(20).doesNotHaveDuplicates();
      assertThat(rows(out, "global")).containsExactly("0 a", "0 bb", "0 ccc", "0 dddd");
      assertThat(rows(out, "batchGlobal")).containsExactly("1 a", "1 bb", "2 ccc", "2 dddd");
      assertThat(rows(out, "partition")).containsExactly("1 a", "2 bb", "3 ccc", "4 dddd");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void changedSignaturesAreRewrittenInACopy(boolean bundlesStorm) throws Exception {
    Path jar = OldJar.compile("storm1", "1.2.2", folder);
    if (bundlesStorm) {
      jar =
          Home.addFiles(
              Files.copy(Home.outsideJar("storm-core-1.2.2"), folder.resolve("fat.jar")), jar);
    }
    byte[] before = Files.readAllBytes(jar);

    try (Child child =
        local(bundlesStorm ? "beam" : "flink", jar, "Branches", "mended", "--local-ttl", 600)) {
      child.awaitOut("class java.util.Date from a");
      child.awaitOut("parsed class java.lang.Long8");
      child.terminate();
      child.assertExits(143);
      assertThat(child.out()).contains("hooked", "listed mended");
      assertThat(child.temporaryFolder()).isEmptyDirectory();
    }
    assertThat(Arrays.equals(before, Files.readAllBytes(jar))).as("is untouched").isTrue();
  }

  /** The classes are in a jar that the manifest names, and only the pom tells their age. */
  @Test
  void aJarOfStorm1GetsItsLongsAndItsJavaSerialization() throws Exception {
    OldJar.compile("plain", "1.2.2", folder);
    Path meta = Files.createDirectories(folder.resolve("thin/META-INF/maven/group/app"));
    Files.writeString(
        meta.resolve("pom.xml"),
        "<project><properties><storm.version>1.2.2</storm.version></properties></project>");
    Files.writeString(
        folder.resolve("thin/META-INF/MANIFEST.MF"),
        "Manifest-Version: 1.0\nClass-Path: old.jar\n");

    try (Child child =
        local(
            "flink", Home.addFiles(folder.resolve("thin.jar"), folder.resolve("thin")), "Plain")) {
      child.awaitOut("b makes 23");
    }
  }

  @Test
  void withTheCheckWaivedAMissingClassFailsItsTask() throws Exception {
    try (Child child =
        local(
            "flink",
            OldJar.compile("storm1", "1.2.2", folder),
            "Branches",
            "queue",
            "-c",
            "landfall.skip.link.check=true")) {
      child.assertExits(1);
      assertThat(child.err())
          .contains(
              "Bolt \"queue\", task 2, failed",
              "needs the class org.apache.storm.utils.DisruptorQueue");
    }
  }

  private Child local(String engine, Object... arguments) throws IOException {
    return Child.landfall(
        folder,
        Stream.concat(Stream.of("local", "--engine", engine), Stream.of(arguments)).toArray());
  }

  private static List<String> rows(String out, String how) {
    return out.lines()
        .dropWhile(line -> !line.equals("by " + how))
        .skip(1)
        .takeWhile(line -> !line.startsWith("by "))
        .filter(line -> line.startsWith("partition "))
        .map(line -> line.replaceAll("partition | got", ""))
        .sorted()
        .toList();
  }

  private static String table(String out, String topology) {
    return out.split("Topology \"" + topology + "\"", -1)[1].split("Topology \"", -1)[0];
  }
}
