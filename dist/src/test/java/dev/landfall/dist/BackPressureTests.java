package dev.landfall.dist;

import static dev.landfall.dist.Faults.awaitRecovery;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A sink that stalls holds back a spout in another worker, and fills no heap on the way. */
abstract class BackPressureTests {
  private final TestCluster cluster;

  BackPressureTests(TestCluster cluster) {
    this.cluster = cluster;
  }

  @AfterEach
  void cancelWhatIsLeft() throws Exception {
    cluster.cancelAll();
  }

  @Test
  void aStalledSinkHoldsTheSpoutBack() throws Exception {
    assertAStallHoldsTheSpoutBack("flink", 0);
  }

  @ParameterizedTest
  @CsvSource({"beam, 0", "flink, 1", "beam, 1"})
  @Tag("exhaustive")
  void aStalledSinkHoldsTheSpoutBackInTheOtherCells(String engine, int ackers) throws Exception {
    assertAStallHoldsTheSpoutBack(engine, ackers);
  }

  private void assertAStallHoldsTheSpoutBack(String engine, int ackers) throws Exception {
    // Checkpoints expire during the stall, which must not restart the job.
    Path folder = Files.createTempDirectory(cluster.folder.getParent(), "stall");
    Files.writeString(
        folder.resolve("config.yaml"), "execution.checkpointing: {interval: 1 s, timeout: 2 s}\n");
    TopologyFolder topology = TopologyFolder.in(folder);
    cluster
        .landfall(
            List.of("FLINK_CONF_DIR=" + folder),
            "jar",
            topology.arguments(
                Home.packPrograms(folder.resolve("app.jar")),
                engine,
                "topology.workers=2",
                "topology.acker.executors=" + ackers,
                "hurry=true",
                "topology.executor.receive.buffer.size=1024"))
        .result();
    topology.awaitFlow();
    String job = cluster.jobOf(topology.name());
    assertThat(cluster.get("/jobs/" + job + "/checkpoints/config")).contains("\"timeout\":2000");

    topology.signal("stall");
    var last = new AtomicLong(-1);
    // The spout has no max pending, so only back pressure can stop it.
    awaitRecovery("the spout's halt")
        .pollInterval(Duration.ofSeconds(1))
        .during(Duration.ofSeconds(8))
        .until(() -> last.getAndSet(topology.emitted()) == topology.emitted());
    if (Faults.IS_LONG) {
      Thread.sleep(60_000);
    }
    List<Long> pids = new ArrayList<>(topology.pids());
    cluster.processes.taskManagers().forEach(daemon -> pids.add(daemon.process().pid()));
    for (long pid : pids) {
      assertThat(new Jcmd(folder, pid).liveBytes()).as("live bytes").isLessThan(300L << 20);
    }
    assertThat(topology.emitted() - last.get()).as("emits while all is full").isLessThan(10_000);
    Files.delete(topology.folder().resolve("stall"));
    long start = System.nanoTime();
    topology.awaitFlow();
    Faults.report("stall with %d ackers on %s".formatted(ackers, engine), start);

    topology.assertNothingIsLost();
    assertThat(topology.lines("start")).hasSize(9);
    cluster.assertHasNotRestarted(job);
  }
}
