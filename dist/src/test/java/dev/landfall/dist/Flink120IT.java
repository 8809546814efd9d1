package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.landfall.dist.programs.StateLedger;
import dev.landfall.internal.remote.FlinkRelease;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The same installation, on a cluster of Flink's long-term release. */
@Tag("full")
@Tag("cluster")
class Flink120IT {
  private static final Path FLINK_HOME = Home.CHECKOUT.resolve("tools/test-flink-lts/target");
  private static final List<Path> FLINK = List.of(FLINK_HOME.resolve("lib/*"));

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path folder;

  private static TestCluster cluster;
  private static Path jar;

  @BeforeAll
  static void start() throws Exception {
    cluster =
        new TestCluster(
            TestCluster.in(folder, FLINK)
                .slotsPerTaskManager(2)
                .yaml("execution.checkpointing.dir: " + folder.resolve("checkpoints").toUri()));
    jar = Home.packWithScript(folder.resolve("app.jar"));
  }

  @AfterEach
  void cancelWhatIsLeft() throws Exception {
    cluster.cancelAll();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void stateOutlastsARebalanceAndASavepoint() throws Exception {
    TopologyFolder topology = TopologyFolder.in(folder);
    String name = topology.name();
    landfall(
        "jar", jar, StateLedger.class.getName(), topology.folder(), "-c", "topology.workers=2");
    awaitMoreAcks(topology);
    assertThat(landfall("list")).containsPattern(name + " +ACTIVE +\\d+ +2 .* HEALTHY");

    landfall("rebalance", name, "-w", 0, "-n", 1);
    awaitMoreAcks(topology);
    String savepoint =
        landfall("kill", name, "-w", 0, "--savepoint", folder.resolve("savepoints")).strip();
    landfall(
        "jar", "--from-savepoint", savepoint, jar, StateLedger.class.getName(), topology.folder());
    awaitMoreAcks(topology);

    assertThat(topology.lines("checked"))
        .as("the acked ids of each task that has started")
        .hasSizeGreaterThanOrEqualTo(9)
        .anyMatch(count -> !count.equals("0"));
    assertThat(topology.lines("missing")).isEmpty();
    assertThat(cluster.logFromStart())
        .doesNotContain("lacks RocksDB", "cannot show a topology's real counts");
  }

  @Test
  void aPackagedJobRunsAndFlinksStopLosesNothing() throws Exception {
    TopologyFolder topology = TopologyFolder.in(folder);
    Path job = folder.resolve("job.jar");
    Path deployment = folder.resolve("job.yaml");
    List<Object> command =
        new ArrayList<>(
            List.of(
                "env",
                "FLINK_HOME=" + FLINK_HOME,
                Home.LAUNCHER,
                "package",
                "-o",
                job,
                "--kubernetes",
                deployment));
    // A tree that timed out while the second worker started would count as a duplicate.
    command.addAll(
        List.of(
            topology.arguments(
                jar, "flink", "topology.workers=2", "topology.message.timeout.secs=120")));
    new Child(folder, command).result();
    assertThat(deployment)
        .content()
        .contains(
            "flinkVersion: v1_20", "jarURI: local:///opt/flink/usrlib/job.jar", "parallelism: 2");

    flink("run", "--detached", job);
    topology.awaitFlow();
    assertThat(topology.lines("fact"))
        .contains("data edge crossed", "feedback edge crossed", "ack crossed");
    cluster.awaitAllTasksOf(topology.name());
    flink(
        "stop", "--savepointPath", folder.resolve("stops").toUri(), cluster.jobOf(topology.name()));

    assertThat(topology.assertHasAll("sink", Math.toIntExact(topology.emitted())))
        .as("duplicates")
        .isZero();
  }

  @Test
  void whatCannotRunThereGetsOneMessage(@TempDir Path empty) throws Exception {
    Files.createDirectory(empty.resolve("lib"));

    assertRefused(
        cluster.landfall("list"), "The cluster runs Flink 1.20, but this client is Flink 2.");
    assertRefused(
        cluster.landfall(List.of("FLINK_HOME=" + empty), "list"), "FLINK_HOME has no whole Flink");
    assertRefused(
        cluster.landfall(
            List.of("FLINK_HOME=" + FLINK_HOME),
            "jar",
            "--engine",
            "beam",
            Home.EXAMPLES,
            "dev.landfall.examples.All"),
        "The engine beam needs Flink 2");
    assertThatThrownBy(() -> FlinkRelease.require("1.19.2", "The cluster runs"))
        .hasMessageStartingWith(
            "The cluster runs Flink 1.19.2, but Landfall runs on Flink 1.20 and 2.");
  }

  private static void awaitMoreAcks(TopologyFolder topology) throws IOException {
    int before = topology.lines("acked").size();
    await()
        .atMost(Duration.ofMinutes(3))
        .until(() -> topology.lines("acked").size() > before + 200);
  }

  private static String landfall(String command, Object... arguments) throws Exception {
    return cluster.landfall(List.of("FLINK_HOME=" + FLINK_HOME), command, arguments).result();
  }

  private static void flink(Object... arguments) throws Exception {
    new Child(
            cluster.folder,
            Stream.concat(cluster.flinkCommand(FLINK).stream(), Stream.of(arguments)).toList())
        .result();
  }

  private static void assertRefused(Child command, String message) throws Exception {
    try (command) {
      command.assertExits(1);
      assertThat(command.err()).contains(message).doesNotContain("\tat ");
    }
  }
}
