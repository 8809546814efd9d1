package dev.landfall.dist;

import static dev.landfall.dist.Faults.ENGINES;
import static dev.landfall.dist.Faults.awaitRecovery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.oracle.LoopbackZooKeeper;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.shade.org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.storm.shade.org.apache.curator.retry.RetryOneTime;
import org.apache.storm.shade.org.apache.zookeeper.ZooDefs;
import org.apache.storm.shade.org.apache.zookeeper.data.ACL;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Mixed faults under Kafka spouts, Trident and a spout that replays from memory, which share one
 * topology on each engine. The cluster has a TaskManager to spare. {@code -Dlandfall.faults.seed}
 * picks the order of the faults and the workers that they hit.
 */
@Tag("full")
@Tag("cluster")
@Order(2)
@ExtendWith(KafkaBroker.Shared.class)
@Execution(ExecutionMode.CONCURRENT)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SoakIT {
  private static final int STEP = 100;
  private static final List<SoakTopology> TOPOLOGIES = new ArrayList<>();
  private static final AtomicInteger PRODUCED = new AtomicInteger();

  /** After a failure, the logs and the topologies' files in it are the only evidence. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path folder;

  private static TestCluster cluster;
  private static LoopbackZooKeeper zooKeeper;
  private static KafkaBroker broker;
  private static String topic;
  private static Path jar;

  @BeforeAll
  static void start(KafkaBroker shared) throws Exception {
    broker = shared;
    topic = broker.newTopic();
    jar = Home.packPrograms(folder.resolve("app.jar"));
    zooKeeper = new LoopbackZooKeeper(folder.resolve("zookeeper"));
    cluster =
        new TestCluster(
            TestCluster.in(folder, Duration.ofSeconds(30), Duration.ofSeconds(20))
                .taskManagers(3)
                .slotsPerTaskManager(SoakTopology.WORKERS)
                .jvmOptions(TestCluster.SKIP_VERIFICATION));
    Callable<String> log = cluster.logFromNow();
    for (String engine : ENGINES) {
      SoakTopology topology = SoakTopology.in(folder, engine, broker, topic);
      topology.submit(cluster, jar, zooKeeper.port());
      TOPOLOGIES.add(topology);
    }
    // A spout that starts at the latest offset must have found it first.
    awaitRecovery("the latest offsets")
        .pollInterval(Duration.ofMillis(500))
        .until(
            () ->
                log.call()
                        .lines()
                        .filter(line -> line.matches(".*LATEST.*Resetting offset.*"))
                        .count()
                    >= 2 * KafkaBroker.PARTITIONS);
    produceAndAwaitAll();
  }

  @AfterAll
  static void stop() {
    cluster.close();
    zooKeeper.close();
  }

  @Test
  @Order(1)
  @Execution(ExecutionMode.SAME_THREAD)
  void mixedFaultsLoseNothingThatStormWouldKeep() throws Exception {
    long seed = Long.getLong("landfall.faults.seed", 1);
    List<Long> deliveries = new ArrayList<>();
    for (SoakTopology topology : TOPOLOGIES) {
      topology.counting().awaitFlow();
      deliveries.add(topology.deliveriesBelow(STEP));
    }

    try (var unused = new KafkaLoad(broker, topic, PRODUCED)) {
      new SoakRun(cluster, TOPOLOGIES, PRODUCED::get, seed).run();
    }

    produceAndAwaitAll();
    for (SoakTopology topology : TOPOLOGIES) {
      int lostWithTheSpout = topology.counting().assertNothingIsLost();
      assertThat(topology.deliveriesBelow(STEP))
          .as("deliveries of what was committed before the first fault")
          .isEqualTo(deliveries.get(TOPOLOGIES.indexOf(topology)));
      assertThat(topology.files().topologyIds()).hasSize(1);
      System.out.printf(
          "Soak: seed %d on %s: none of %,d records lost, and Trident's sum exact. Of %,d ids in memory, %,d were lost, all with their spout's own worker.%n",
          seed,
          topology.counting().engine(),
          PRODUCED.get(),
          topology.files().emitted(),
          lostWithTheSpout);
    }
  }

  /** Stops Trident's master where a kill seldom does: just before it stores the next txid. */
  @Test
  @Order(2)
  @Execution(ExecutionMode.SAME_THREAD)
  void tridentsSumStaysExactWhenItsMasterFailsAfterACommit() throws Exception {
    var readOnly = new ACL(ZooDefs.Perms.READ | ZooDefs.Perms.ADMIN, ZooDefs.Ids.ANYONE_ID_UNSAFE);
    try (var client =
        CuratorFrameworkFactory.newClient("127.0.0.1:" + zooKeeper.port(), new RetryOneTime(100))) {
      client.start();
      for (SoakTopology topology : TOPOLOGIES) {
        String txid = "/transactional/" + topology.files().name() + "/coordinator/currtx";
        Callable<String> log = cluster.logFromNow();
        client.setACL().withACL(List.of(readOnly)).forPath(txid);
        awaitRecovery("the master's failure")
            .pollInterval(Duration.ofMillis(500))
            .until(
                () ->
                    log.call()
                        .lines()
                        .filter(line -> line.contains(topology.files().name()))
                        .anyMatch(line -> line.endsWith("NoAuth for /currtx")));
        client.setACL().withACL(ZooDefs.Ids.OPEN_ACL_UNSAFE).forPath(txid);
      }
    }

    produceAndAwaitAll();
  }

  /** A fresh submit has another id than the commits, so EARLIEST starts over, as on Storm. */
  @Test
  @Order(3)
  @Execution(ExecutionMode.SAME_THREAD)
  void aFreshSubmitReadsFromTheEarliestOffsetAgain() throws Exception {
    SoakTopology again = TOPOLOGIES.get(0);
    for (SoakTopology topology : TOPOLOGIES) {
      cluster.kill(topology.files().name());
    }
    int before = Collections.frequency(again.files().lines("EARLIEST"), "0");

    again.submit(cluster, jar, zooKeeper.port());

    awaitRecovery("the first record")
        .pollInterval(Duration.ofMillis(500))
        .until(() -> Collections.frequency(again.files().lines("EARLIEST"), "0") > before);
  }

  private static void produceAndAwaitAll() throws Exception {
    broker.produce(topic, PRODUCED.get(), PRODUCED.addAndGet(STEP));
    for (SoakTopology topology : TOPOLOGIES) {
      topology.awaitExactly(PRODUCED.get());
    }
  }
}
