package dev.landfall.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.examples.All;
import dev.landfall.examples.Direct;
import dev.landfall.examples.Global;
import dev.landfall.examples.LocalOrShuffle;
import dev.landfall.examples.None;
import dev.landfall.examples.Shuffle;
import dev.landfall.examples.Trident;
import dev.landfall.examples.WordCount;
import dev.landfall.flink.internal.FlinkJob;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.launch.Job;
import dev.landfall.internal.launch.LaunchedTopology;
import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.nimbus.LocalMode;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarOutputStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.storm.Config;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the examples' own mains on a MiniCluster. */
@Timeout(120)
class ScenariosTest {
  @RegisterExtension static final MiniClusterExtension FLINK = MiniClusters.withSlots(12);

  private static final PrintStream STANDARD_OUT = System.out;
  private static final ByteArrayOutputStream OUT = new ByteArrayOutputStream();
  private static LocalMode mode;
  private static volatile LaunchedTopology launch;

  private interface Main {
    void run(String[] args) throws Exception;
  }

  @BeforeAll
  static void interceptSubmissions(@TempDir Path folder) throws Exception {
    Path jar = folder.resolve("empty.jar");
    new JarOutputStream(Files.newOutputStream(jar)).close();
    System.setProperty("storm.jar", jar.toString());
    Engine engine =
        new Engine() {
          @Override
          public String name() {
            return "test";
          }

          @Override
          public Job start(Plan plan) throws Exception {
            return FlinkJob.execute(
                plan, new RunMode.Local(), StreamExecutionEnvironment.getExecutionEnvironment());
          }
        };
    mode = LocalMode.install(engine, Map.of(), Map.of(), started -> launch = started);
    System.setOut(new PrintStream(OUT, true, UTF_8));
  }

  @AfterAll
  static void restore() throws IOException {
    System.setOut(STANDARD_OUT);
    System.clearProperty("storm.jar");
    mode.close();
  }

  @Test
  void shuffle() throws Exception {
    run(Shuffle::main, "word", 3000);

    assertThat(received("exclaim1")).isEqualTo(Map.of(2, 1000L, 3, 1000L, 4, 1000L));
    // Each of the three senders splits its thousand evenly.
    assertThat(received("exclaim2")).isEqualTo(Map.of(5, 1500L, 6, 1500L));
  }

  @Test
  void none() throws Exception {
    run(None::main, "word", 3000);

    assertThat(total("exclaim2").received).isEqualTo(3000);
    // Seven deviations from the mean.
    assertThat(received("exclaim1").values())
        .hasSize(3)
        .allSatisfy(share -> assertThat(share).isBetween(820L, 1180L));
  }

  @Test
  void fields() throws Exception {
    List<String> lines = run(WordCount::main, "spout", 40_000);

    assertThat(lines)
        .filteredOn(line -> line.contains("the="))
        .singleElement()
        .asString()
        .startsWith("count task 6 ")
        .contains("the=60000");
    assertThat(lines)
        .filteredOn(line -> line.contains("seven="))
        .singleElement()
        .asString()
        .startsWith("count task 2 ")
        .contains("seven=20000");
  }

  @Test
  void fieldsUnderATaskCap() throws Exception {
    System.setProperty("storm.options", Config.TOPOLOGY_MAX_TASK_PARALLELISM + "=3");
    try {
      assertThat(run(WordCount::main, "spout", 40_000))
          .anyMatch(line -> line.startsWith("count task 3 ") && line.contains("the=60000"))
          .anyMatch(line -> line.startsWith("count task 2 ") && line.contains("seven=20000"));
    } finally {
      System.clearProperty("storm.options");
    }
  }

  @Test
  void all() throws Exception {
    assertThat(run(All::main, "myIntsSpout", 4)).hasSize(12);
    assertThat(received("randomIntGetterBolt").values()).containsExactly(4L, 4L, 4L);
  }

  @Test
  void global() throws Exception {
    assertThat(run(Global::main, "spout", 40_000))
        .contains("top words: [the=60000, seven=20000, ships=20000]");
    assertThat(received("TopN")).isEqualTo(Map.of(1, 240_000L, 2, 0L, 3, 0L));
  }

  @Test
  void localOrShuffle() throws Exception {
    run(LocalOrShuffle::main, "word", 300);
    assertThat(received("exclaim2")).isEqualTo(Map.of(5, 0L, 6, 0L, 7, 300L));

    run(LocalOrShuffle::main, "word", 300, "2");
    assertThat(received("exclaim2")).isEqualTo(Map.of(5, 150L, 6, 150L));
  }

  @Test
  void direct() throws Exception {
    assertThat(run(Direct::main, "word", 3))
        .hasSize(9)
        .contains(
            "testBolt task 4 got [word0!]",
            "testBolt2 task 7 got [word1!!]",
            "testBolt3 task 9 got [word2!!!]");
    assertThat(received("testBolt").values()).containsExactly(0L, 3L, 0L);
    assertThat(received("testBolt2").values()).containsExactly(0L, 3L);
  }

  @ParameterizedTest
  @CsvSource({
    "partitionBy, 2a 2bb 2ccc 2dddd",
    "global, 0a 0bb 0ccc 0dddd",
    "batchGlobal, 1a 1bb 2ccc 2dddd",
    "partition, 1a 2bb 3ccc 4dddd",
    "identity, 1a 2bb 3ccc 4dddd"
  })
  void trident(String how, String rows) throws Exception {
    assertThat(tridentRows(how)).containsExactlyInAnyOrder(rows.split(" ", -1));
  }

  @Test
  void tridentShuffle() throws Exception {
    List<String> rows = tridentRows("shuffle");

    assertThat(rows)
        .extracting(row -> row.substring(1))
        .containsExactlyInAnyOrder("a", "bb", "ccc", "dddd");
    assertThat(rows).extracting(row -> row.charAt(0)).doesNotHaveDuplicates();
  }

  @Test
  void tridentBroadcast() throws Exception {
    assertThat(tridentRows("broadcast")).hasSize(20).doesNotHaveDuplicates();
  }

  private static List<String> tridentRows(String how) throws Exception {
    // Each of the three batches is acked twice: once processed, and once committed.
    return run(Trident::main, "$mastercoord-bg0", 6, how).stream()
        .map(line -> line.replaceAll("partition | got ", ""))
        .toList();
  }

  /** Runs an example until its spout has that many acks, and returns what it printed. */
  private static List<String> run(Main example, String spout, int acks, String... args)
      throws Exception {
    OUT.reset();
    example.run(args);
    try (LaunchedTopology running = launch) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> running.hasFailed() || total(spout).acked >= acks);
    }
    assertThat(total(spout).failed).isZero();
    return OUT.toString(UTF_8).lines().toList();
  }

  private static Counts total(String component) {
    return launch.stats().total(launch.plan().component(component).tasks());
  }

  private static Map<Integer, Long> received(String component) {
    return new TreeMap<>(
        launch.plan().component(component).tasks().stream()
            .collect(toMap(task -> task, task -> launch.stats().total(List.of(task)).received)));
  }
}
