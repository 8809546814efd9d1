package dev.landfall.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.conformance.internal.oracle.LoopbackZooKeeper;
import dev.landfall.conformance.internal.trace.TraceReader;
import dev.landfall.dist.programs.KafkaNumbers;
import dev.landfall.dist.programs.OpaqueTrident;
import dev.landfall.testflink.internal.Daemon;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.storm.shade.org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.storm.shade.org.apache.curator.retry.RetryOneTime;
import org.apache.storm.shade.org.apache.zookeeper.ZooDefs;
import org.apache.storm.shade.org.apache.zookeeper.data.ACL;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Faults under load, on one cluster whose JobManager lives throughout. With {@code
 * -Dlandfall.faults=long} they are as many and as long as the manual says.
 */
@Tag("full")
@Tag("cluster")
@Order(1)
@Execution(ExecutionMode.CONCURRENT)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterFaultsIT {
  private static final boolean IS_LONG = "long".equals(System.getProperty("landfall.faults"));
  private static final List<String> ENGINES = List.of("flink", "beam");
  private static final Duration LIMIT = Duration.ofMinutes(4);

  /** After a failure, the logs and the topologies' files in it are the only evidence. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path folder;

  private static TestCluster cluster;
  private static LoopbackZooKeeper zooKeeper;
  private static Path jar;

  @BeforeAll
  static void start() throws Exception {
    jar = Home.packWithScript(folder.resolve("app.jar"));
    zooKeeper = new LoopbackZooKeeper(folder.resolve("zookeeper"));
    cluster =
        new TestCluster(
            TestCluster.in(folder)
                .slotsPerTaskManager(5)
                // A soft reference to a job's class would pass for a leak.
                .jvmOptions(TestCluster.SKIP_VERIFICATION, "-XX:SoftRefLRUPolicyMSPerMB=0"));
  }

  @AfterEach
  void cancelWhatIsLeft() throws Exception {
    cluster.cancelAll();
  }

  @AfterAll
  static void stop() {
    cluster.close();
    zooKeeper.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam"})
  @Order(1)
  @Execution(ExecutionMode.SAME_THREAD)
  void aTaskThatThrowsOrDiesIsRecreatedInPlaceAndACycleHasALimit(String engine) throws Exception {
    Callable<String> log = cluster.logFromNow();
    TopologyFolder topology =
        cluster.submitNumbers(jar, engine, "shell=true", "landfall.cycle.max.waiting=50000");
    String name = topology.name();
    String job = cluster.jobOf(name);
    assertThat(cluster.get("/jobs/" + job + "/config"))
        .as("what the UI shows, where a deployment's secrets must not be")
        .contains("user-config")
        .doesNotContainPattern("[A-Za-z0-9+/]{200}");

    Duration afterBolt = cause(topology, "throw in relay");
    Duration afterShell = cause(topology, "die");
    assertThat(topology.lines("start"))
        .filteredOn(start -> start.startsWith("spout"))
        .as("starts of the spout, which replays from memory")
        .hasSize(1);
    Duration afterSpout = cause(topology, "throw in spout");

    assertThat(topology.lines("start")).as("nine tasks, and three again").hasSize(12);
    assertThat(ManualPage.groupsOf("Spout \"spout\".* re-created in (\\d+) ms", log.call()))
        .as("back-off after two failures in a row")
        .containsExactly("100", "200");
    // Errors reach the JobManager with the next heartbeat.
    await()
        .untilAsserted(
            () -> assertThat(cluster.errorsOf(name)).containsKeys("relay", "spout", "shell"));
    assertThat(cluster.landfall("get-errors", name).result())
        .containsPattern("\"relay\":\"[^\"]*Thrown on purpose")
        .containsPattern("\"spout\":\"[^\"]*Thrown on purpose")
        .contains("\"shell\":\"");
    assertThat(cluster.get("/jobs/" + job + "/exceptions")).contains("\"entries\":[]");

    topology.signal("flood");
    await()
        .atMost(LIMIT)
        .pollInterval(Duration.ofMillis(250))
        .untilAsserted(
            () ->
                assertThat(cluster.errorsOf(name).toString())
                    .contains("More than 50,000 tuples wait", "landfall.cycle.max.waiting"));
    Files.delete(topology.folder().resolve("flood"));
    topology.awaitFlow();

    report(
        "bolt, subprocess, spout and cycle on " + engine,
        topology.assertNothingIsLost(),
        List.of(afterBolt, afterShell, afterSpout));
    cluster.kill(name);
    assertThat(topology.folder().resolve("rendezvous").toFile().list()).isNullOrEmpty();
  }

  /** It follows the tests above, so that it also finds what their topologies have left. */
  @Test
  @Order(2)
  @Execution(ExecutionMode.SAME_THREAD)
  void submitsAndKillsLeakNothing() throws Exception {
    Path opaque =
        Home.packPrograms(
            folder.resolve("opaque.jar"),
            Home.PATH.resolve("lib/conformance/landfall-conformance-tests.jar"));
    for (int round = 0; round < (IS_LONG ? 50 : 1); round++) {
      String engine = ENGINES.get(round % 2);
      if (round % 3 == 0) {
        long before = rows();
        cluster
            .landfall(
                "jar",
                "--engine",
                engine,
                opaque,
                OpaqueTrident.class.getName(),
                "-c",
                "conformance.journal=" + folder,
                "-c",
                "landfall.backchannel.rendezvous=" + folder,
                "-c",
                "storm.zookeeper.servers=[\"127.0.0.1\"]",
                "-c",
                "storm.zookeeper.port=" + zooKeeper.port(),
                "-c",
                "transactional.zookeeper.root=/" + round)
            .result();
        await().atMost(LIMIT).until(() -> rows() > before);
        cluster.kill("opaque");
      } else {
        cluster.kill(cluster.submitNumbers(jar, engine, "shell=true").name());
      }
    }

    for (Daemon daemon : cluster.processes.daemons()) {
      LoaderReleaseAgent.releaseIn(daemon.process().pid(), folder);
      await()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofSeconds(2))
          .untilAsserted(
              () -> {
                assertThat(jcmd(daemon, "Thread.print").lines())
                    .filteredOn(
                        line ->
                            line.matches("\".*(landfall|-executor\\[|Curator|EventThread).*")
                                || line.contains("org.apache.storm"))
                    .isEmpty();
                jcmd(daemon, "GC.run");
                assertThat(jcmd(daemon, "VM.classloader_stats").lines())
                    .filteredOn(line -> line.contains("ChildFirstClassLoader"))
                    .as("class loaders in %s", daemon.logFile())
                    .isEmpty();
                assertThat(daemon.descendants()).isEmpty();
              });
    }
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

  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam"})
  @Order(3)
  @Execution(ExecutionMode.SAME_THREAD)
  void aStalledSinkHoldsTheSpoutBack(String engine) throws Exception {
    assertAStallHoldsTheSpoutBack(engine, 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam"})
  @Tag("exhaustive")
  @Order(3)
  @Execution(ExecutionMode.SAME_THREAD)
  void aStalledSinkHoldsAnAckedSpoutBack(String engine) throws Exception {
    assertAStallHoldsTheSpoutBack(engine, 1);
  }

  private static void assertAStallHoldsTheSpoutBack(String engine, int ackers) throws Exception {
    // Checkpoints expire during the stall, which must not restart the job.
    Path flinkConf = Files.createTempDirectory(folder, "conf");
    Files.writeString(
        flinkConf.resolve("config.yaml"),
        "execution.checkpointing: {interval: 1 s, timeout: 2 s}\n");
    TopologyFolder topology = TopologyFolder.in(folder);
    cluster
        .landfall(
            List.of("FLINK_CONF_DIR=" + flinkConf),
            "jar",
            topology.arguments(
                jar,
                engine,
                "topology.workers=2",
                "topology.acker.executors=" + ackers,
                "hurry=true",
                "topology.executor.receive.buffer.size=1024"))
        .result();
    topology.awaitFlow();
    assertThat(cluster.get("/jobs/" + cluster.jobOf(topology.name()) + "/checkpoints/config"))
        .contains("\"timeout\":2000");

    topology.signal("stall");
    var last = new AtomicLong(-1);
    // The spout has no max pending, so only back pressure can stop it.
    await()
        .atMost(LIMIT)
        .pollInterval(Duration.ofSeconds(1))
        .during(Duration.ofSeconds(8))
        .until(() -> last.getAndSet(topology.emitted()) == topology.emitted());
    if (IS_LONG) {
      Thread.sleep(60_000);
    }
    for (Daemon taskManager : cluster.processes.taskManagers()) {
      String histogram = jcmd(taskManager, "GC.class_histogram");
      assertThat(Long.parseLong(TestCluster.find(histogram, "Total +\\d+ +(\\d+)")))
          .as("live bytes")
          .isLessThan(300L << 20);
    }
    assertThat(topology.emitted() - last.get()).as("emits while all is full").isLessThan(10_000);
    Files.delete(topology.folder().resolve("stall"));
    Duration time = topology.awaitFlow();

    report(
        "stall with %d ackers on %s".formatted(ackers, engine),
        topology.assertNothingIsLost(),
        List.of(time));
    assertThat(topology.lines("start")).hasSize(9);
    cluster.kill(topology.name());
  }

  @Test
  @Order(4)
  @Execution(ExecutionMode.SAME_THREAD)
  @ExtendWith(KafkaBroker.Shared.class)
  void taskManagersAreKilledUnderKafkaTridentAndPinnedWorkers(KafkaBroker broker) throws Exception {
    Callable<String> log = cluster.logFromNow();
    String topic = broker.newTopic();
    Map<String, TopologyFolder> topologies = new TreeMap<>();
    ThrowingConsumer<String> submit =
        engine ->
            cluster
                .landfall(
                    "jar",
                    "--engine",
                    engine,
                    "--jars",
                    KafkaIT.jars().stream().map(Path::toString).collect(joining(",")),
                    jar,
                    KafkaNumbers.class.getName(),
                    topologies.get(engine).folder(),
                    broker.address,
                    topic,
                    "-c",
                    "landfall.backchannel.rendezvous=" + folder,
                    "-c",
                    "storm.zookeeper.servers=[\"127.0.0.1\"]",
                    "-c",
                    "storm.zookeeper.port=" + zooKeeper.port())
                .result();
    for (String engine : ENGINES) {
      topologies.put(engine, TopologyFolder.in(folder));
      submit.accept(engine);
    }
    // A spout that starts at the latest offset must have found it first.
    await()
        .atMost(LIMIT)
        .pollInterval(Duration.ofMillis(500))
        .until(
            () ->
                log.call()
                        .lines()
                        .filter(line -> line.matches(".*LATEST.*Resetting offset.*"))
                        .count()
                    >= 2 * KafkaBroker.PARTITIONS);
    broker.produce(topic, 0, 100);
    awaitAll(broker, topologies, 100);

    // All is committed, so a failover must neither read it again nor skip what comes meanwhile.
    List<Long> read = readsBelow(100, topologies);
    loseATaskManagerUnderPinnedWorkers(() -> broker.produce(topic, 100, 200));
    awaitAll(broker, topologies, 200);
    assertThat(readsBelow(100, topologies)).isEqualTo(read);

    for (TopologyFolder topology : topologies.values()) {
      failMasterAfterACommit(topology);
    }
    broker.produce(topic, 200, 300);
    awaitAll(broker, topologies, 300);

    int produced = 300;
    List<Duration> times = new ArrayList<>();
    int kills = IS_LONG ? 20 : 1;
    for (int kill = 1; kill <= kills; kill++) {
      int from = produced;
      produced += 10_000;
      CompletableFuture<Void> load =
          CompletableFuture.runAsync(
              () ->
                  IntStream.range(0, 10)
                      .forEach(
                          part ->
                              broker.produce(topic, from + 1000 * part, from + 1000 * (part + 1))));
      topologies.get("flink").assertHasAll("LATEST", from + 1);
      long start = System.nanoTime();
      cluster.processes.replaceTaskManager(kill % 2);
      load.join();
      broker.produce(topic, produced, produced += 100);
      awaitAll(broker, topologies, produced);
      times.add(Duration.ofNanos(System.nanoTime() - start));
    }
    for (String engine : ENGINES) {
      TopologyFolder topology = topologies.get(engine);
      report(
          "TaskManagers under %,d records on %s, where Trident's replays lacked %d keys"
              .formatted(produced, engine, topology.lines("lacked").size()),
          topology.assertHasAll("EARLIEST", produced),
          times);
      assertThat(topology.topologyIds()).hasSize(1);
      assertThat(topology.lines("start"))
          .filteredOn(start -> start.startsWith("LATEST"))
          .as("starts of the narrow chain's sink")
          .hasSizeGreaterThanOrEqualTo(kills + 2);
      assertThat(KafkaNumbers.sum(topology.folder())).isEqualTo(sumBelow(produced));
      assertThat(
              cluster.get("/jobs/" + cluster.jobOf(topology.name() + "-trident") + "/exceptions"))
          .as("Trident's failovers")
          .contains("\"exceptionName\"");
    }

    // A fresh submit has another id than the commits, so EARLIEST starts over, as on Storm.
    TopologyFolder again = topologies.get("flink");
    cluster.landfall("kill", again.name(), again.name() + "-trident", "-w", 0).result();
    submit.accept("flink");
    await()
        .atMost(LIMIT)
        .pollInterval(Duration.ofMillis(500))
        .until(() -> Collections.frequency(again.lines("EARLIEST"), "0") > 1);
  }

  /** Adds a topology of two pinned workers, kills a TaskManager, and sees that topology recover. */
  private static void loseATaskManagerUnderPinnedWorkers(Runnable whileItIsLost) throws Exception {
    TopologyFolder pinned = cluster.submitNumbers(jar, "flink", "landfall.layout=pinned");
    assertThat(pinned.lines("fact"))
        .contains("data edge crossed", "feedback edge crossed", "ack crossed");
    long start = System.nanoTime();
    cluster.processes.replaceTaskManager(0);
    whileItIsLost.run();
    await().atMost(LIMIT).until(() -> pinned.lines("start").size() >= 18);
    pinned.awaitFlow();
    Duration time = Duration.ofNanos(System.nanoTime() - start);

    report("TaskManager of a pinned worker", pinned.assertNothingIsLost(), List.of(time));
    cluster.kill(pinned.name());
  }

  private static void awaitAll(
      KafkaBroker broker, Map<String, TopologyFolder> topologies, int produced) throws IOException {
    for (TopologyFolder topology : topologies.values()) {
      for (String strategy : KafkaNumbers.STRATEGIES) {
        await()
            .atMost(LIMIT)
            .pollInterval(Duration.ofMillis(500))
            .until(
                () -> broker.committed(topology.name() + strategy),
                committed -> committed == produced);
        topology.assertHasAll(strategy, produced);
      }
      await()
          .atMost(LIMIT)
          .until(() -> KafkaNumbers.sum(topology.folder()), sum -> sum == sumBelow(produced));
    }
  }

  private static List<Long> readsBelow(int end, Map<String, TopologyFolder> topologies)
      throws IOException {
    List<Long> counts = new ArrayList<>();
    for (TopologyFolder topology : topologies.values()) {
      for (String strategy : KafkaNumbers.STRATEGIES) {
        counts.add(
            topology.lines(strategy).stream().filter(n -> Integer.parseInt(n) < end).count());
      }
    }
    return counts;
  }

  private static long sumBelow(int end) {
    return LongStream.range(0, end).sum();
  }

  /** Stops Trident's master where a kill seldom does: just before it stores the next txid. */
  private static void failMasterAfterACommit(TopologyFolder topology) throws Exception {
    String txid = "/transactional/" + topology.name() + "/coordinator/currtx";
    Callable<String> log = cluster.logFromNow();
    try (var client =
        CuratorFrameworkFactory.newClient("127.0.0.1:" + zooKeeper.port(), new RetryOneTime(100))) {
      client.start();
      client
          .setACL()
          .withACL(
              List.of(
                  new ACL(ZooDefs.Perms.READ | ZooDefs.Perms.ADMIN, ZooDefs.Ids.ANYONE_ID_UNSAFE)))
          .forPath(txid);
      await()
          .atMost(LIMIT)
          .pollInterval(Duration.ofMillis(500))
          .until(() -> log.call().contains("NoAuth for /currtx\n"));
      client.setACL().withACL(ZooDefs.Ids.OPEN_ACL_UNSAFE).forPath(txid);
    }
  }

  private static long rows() {
    return new TraceReader(folder).read().kind("row").size();
  }

  private static String jcmd(Daemon daemon, String command) throws Exception {
    return new Child(
            folder,
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "jcmd"),
                daemon.process().pid(),
                command))
        .result();
  }

  private static Duration cause(TopologyFolder topology, String fault) throws IOException {
    topology.signal(fault);
    await().until(() -> Files.notExists(topology.folder().resolve(fault)));
    return topology.awaitFlow();
  }

  /** Prints the figures for the table of measured faults in the manual. */
  static void report(String fault, int duplicates, List<Duration> recoveries) {
    System.out.printf(
        "Fault: %s: 0 lost, %,d duplicates, recovered in %s ms%n",
        fault, duplicates, recoveries.stream().map(Duration::toMillis).toList());
  }
}
