package dev.landfall.dist;

import static dev.landfall.dist.Faults.ENGINES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.conformance.internal.harness.Ports;
import dev.landfall.testflink.internal.Daemon;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.Test;

/**
 * Submits and kills a topology that leaks threads, a port and subprocesses. It follows the other
 * tests of the shared cluster, so that it also finds what their topologies have left.
 */
abstract class LeakTests {
  /** Flink's pools start their threads as they need them. A worker leaks twenty. */
  private static final int THREAD_SLACK = 15;

  private static final int METASPACE_SLACK_KILOBYTES = 8 << 10;

  private record Usage(long threads, long metaspaceKilobytes) {}

  private final TestCluster cluster;

  LeakTests(TestCluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void submitsAndKillsLeaveTheDaemonsAsTheyWere() throws Exception {
    int port = Ports.free();
    int rounds = Faults.IS_LONG ? 50 : 3;
    for (String engine : ENGINES) {
      submitAndKill(engine, port);
    }
    List<Usage> before = usageWithoutJobs();

    for (int round = ENGINES.size(); round < rounds; round++) {
      submitAndKill(ENGINES.get(round % 2), port);
    }

    List<Usage> after = usageWithoutJobs();
    System.out.printf(
        "Leaks: the JobManager and the TaskManagers after 2 submits: %s; after %d: %s%n",
        before, rounds, after);
    assertThat(after)
        .zipSatisfy(
            before,
            (last, first) -> {
              assertThat(last.threads()).isLessThanOrEqualTo(first.threads() + THREAD_SLACK);
              assertThat(last.metaspaceKilobytes())
                  .isLessThanOrEqualTo(first.metaspaceKilobytes() + METASPACE_SLACK_KILOBYTES);
            });
    await()
        .ignoreException(UncheckedIOException.class) // Flink deletes while the test walks.
        .untilAsserted(
            () -> {
              try (Stream<Path> files = Files.walk(cluster.folder)) {
                assertThat(files.map(file -> file.getFileName().toString()))
                    .noneMatch(name -> name.startsWith("landfall-") || name.startsWith("blob_p"));
              }
            });
  }

  private void submitAndKill(String engine, int port) throws Exception {
    CountingTopology topology = CountingTopology.submit(cluster, engine, 2, "leak.port=" + port);
    List<WorkerProcess> workers = topology.workers();
    cluster.kill(topology.name());
    workers.forEach(WorkerProcess::assertHasEnded);
    assertThat(topology.files().lines("start")).as("tasks, which found the port free").hasSize(3);
  }

  /** Waits until no daemon has a job's thread, class loader or subprocess, and measures each. */
  private List<Usage> usageWithoutJobs() throws Exception {
    Path folder = cluster.folder.getParent();
    List<Usage> usage = new ArrayList<>();
    for (Daemon daemon : cluster.processes.daemons()) {
      var jcmd = new Jcmd(folder, daemon.process().pid());
      LoaderReleaseAgent.releaseIn(jcmd.pid(), folder);
      try {
        await()
            .pollDelay(Duration.ZERO)
            .pollInterval(Duration.ofSeconds(2))
            .untilAsserted(() -> assertHasNothingOfAJob(daemon, jcmd));
      } catch (ConditionTimeoutException leak) {
        jcmd.run(
            "GC.heap_dump "
                + folder.resolve("leak.hprof")); // It shows what holds the class loader.
        throw leak;
      }
      long threads = jcmd.run("Thread.print").lines().filter(line -> line.startsWith("\"")).count();
      usage.add(new Usage(threads, jcmd.metaspaceKilobytes()));
    }
    return usage;
  }

  private static void assertHasNothingOfAJob(Daemon daemon, Jcmd jcmd) throws Exception {
    assertThat(jcmd.run("Thread.print").lines())
        .filteredOn(line -> line.matches("\".*landfall.*|.*(dev.landfall|org.apache.storm).*"))
        .isEmpty();
    jcmd.run("GC.run");
    assertThat(jcmd.run("VM.classloader_stats").lines())
        .filteredOn(line -> line.contains("ChildFirstClassLoader"))
        .as("class loaders in %s", daemon.logFile())
        .isEmpty();
    assertThat(daemon.descendants()).isEmpty();
  }
}
