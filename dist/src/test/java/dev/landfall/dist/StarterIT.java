package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.Ports;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs every main of storm-starter 0.10.0 and 1.2.2 on Flink and on Beam. It needs Python 3 and
 * Node. {@code StarterCheckTest} holds {@code check} to the same rows of starter.csv.
 */
@Tag("full")
@Execution(ExecutionMode.CONCURRENT)
class StarterIT {
  /**
   * The runs of the profile "full". Each engine gets ticks, a stateful window, a shell bolt,
   * Trident and DRPC. The rest are the remaining rewritings, and the ways in which a main fails.
   */
  private static final List<String> ONE_OF_EACH_KIND =
      List.of(
          "RollingTopWords 0.10.0 flink",
          "RollingTopWords 0.10.0 beam",
          "storm.starter.StatefulWindowingTopology 1.2.2 flink",
          "storm.starter.StatefulWindowingTopology 1.2.2 beam",
          "WordCountTopologyNode 0.10.0 flink",
          "WordCountTopologyNode 0.10.0 beam",
          "trident.TridentWordCount 0.10.0 flink",
          "trident.TridentWordCount 0.10.0 beam",
          "BasicDRPCTopology 0.10.0 flink",
          "BasicDRPCTopology 0.10.0 beam",
          "ResourceAwareExampleTopology 1.2.2 flink",
          "BlobStoreAPIWordCountTopology 1.2.2 flink",
          "TransactionalWords 0.10.0 flink",
          "WordCountTopology 0.10.0 flink",
          "clj.word_count 0.10.0 flink");

  /** Most of the classes in the jar of 1.2.2, which each start would search for old calls. */
  private static final Pattern HADOOP_CLASSES =
      Pattern.compile(
          "(org/apache/(hadoop|hive|derby|tools|htrace|avro)|org/(datanucleus|codehaus/groovy|eclipse)|parquet|groovy\\w*)/.*\\.class");

  @TempDir static Path sharedFolder;

  private record Main(
      String version, String name, List<String> arguments, String failingStatus, String output) {
    String className() {
      return name.startsWith("storm.")
          ? name
          : (version.startsWith("0") ? "" : "org.apache.") + "storm.starter." + name;
    }

    @Override
    public String toString() {
      return name + " " + version;
    }
  }

  private static List<Main> mains() throws IOException {
    return Files.readAllLines(Home.CHECKOUT.resolve("tools/cli/src/test/resources/starter.csv"))
        .stream()
        .skip(1)
        .map(line -> line.split(" *\\| *", 6))
        .flatMap(
            cells ->
                Stream.of(cells[0].split(" ", -1))
                    .map(
                        jar ->
                            new Main(
                                jar.equals("0") ? "0.10.0" : "1.2.2",
                                cells[1],
                                cells[2].isEmpty() ? List.of() : List.of(cells[2].split(" ", -1)),
                                cells[3],
                                cells[5])))
        .toList();
  }

  static List<Arguments> oneOfEachKind() throws IOException {
    List<Arguments> runs = runs(ONE_OF_EACH_KIND::contains);
    assertThat(runs).hasSameSizeAs(ONE_OF_EACH_KIND);
    return runs;
  }

  static List<Arguments> allOthers() throws IOException {
    return runs(run -> !ONE_OF_EACH_KIND.contains(run));
  }

  @ParameterizedTest
  @MethodSource
  void oneOfEachKind(Main main, String engine, @TempDir Path folder) throws Exception {
    assertDoesItsWorkOrFailsWithTheCause(main, releasedJar(main), engine, folder);
  }

  @ParameterizedTest
  @MethodSource
  @Tag("exhaustive")
  void allOthers(Main main, String engine, @TempDir Path folder) throws Exception {
    boolean hasUnusedHadoop = main.version().equals("1.2.2") && !main.name().contains("HBase");
    Path jar = hasUnusedHadoop ? withoutHadoop(releasedJar(main)) : releasedJar(main);
    assertDoesItsWorkOrFailsWithTheCause(main, jar, engine, folder);
  }

  private static List<Arguments> runs(Predicate<String> isChosen) throws IOException {
    return mains().stream()
        .flatMap(
            main ->
                Stream.of("flink", "beam")
                    .filter(engine -> isChosen.test(main + " " + engine))
                    .map(engine -> Arguments.of(main, engine)))
        .toList();
  }

  private static void assertDoesItsWorkOrFailsWithTheCause(
      Main main, Path jar, String engine, Path folder) throws Exception {
    try (Child child = start(main, jar, engine, folder)) {
      if (main.failingStatus().isEmpty()) {
        child.awaitOut(Pattern.compile(main.output()));
        List<ProcessHandle> subprocesses = child.descendants();
        child.terminate();
        child.assertExits(0, 143);
        assertThat(subprocesses.isEmpty())
            .as("has no subprocess")
            .isEqualTo(!main.name().matches("(BlobStoreAPI)?WordCountTopology.*"));
        assertThat(subprocesses).allMatch(each -> each.info().command().isEmpty());
      } else {
        child.assertExits(Integer.valueOf(main.failingStatus()));
        assertThat(child.out() + child.err()).containsPattern(main.output());
      }
    }
  }

  private static Path releasedJar(Main main) {
    return Home.outsideJar("storm-starter-" + main.version());
  }

  /** Returns a copy, which is made once. The starter's own classes stay as they were released. */
  private static synchronized Path withoutHadoop(Path released) throws IOException {
    Path copy = sharedFolder.resolve(released.getFileName());
    if (Files.notExists(copy)) {
      try (FileSystem zip = FileSystems.newFileSystem(Files.copy(released, copy));
          Stream<Path> entries = Files.walk(zip.getPath("/"))) {
        for (Path entry : entries.toList()) {
          if (HADOOP_CLASSES.matcher(entry.toString().substring(1)).matches()) {
            Files.delete(entry);
          }
        }
      }
    }
    return copy;
  }

  private static Child start(Main main, Path jar, String engine, Path folder) throws IOException {
    // Twitter and HBase are sought at a loopback port where nothing listens.
    int closed = Ports.free();
    Files.writeString(Files.createDirectory(folder.resolve(".storm")).resolve("storm.yaml"), "");
    Files.writeString(
        folder.resolve(".storm/hbase-site.xml"),
        "<configuration><property><name>hbase.zookeeper.quorum</name><value>127.0.0.1:%d</value></property></configuration>"
            .formatted(closed));
    List<Object> command =
        new ArrayList<>(List.of(Home.LAUNCHER, "local", "--engine", engine, jar, main.className()));
    command.addAll(main.arguments());
    return new Child(folder, command, "-Dtwitter4j.streamBaseURL=http://127.0.0.1:" + closed + "/");
  }
}
