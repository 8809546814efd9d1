package dev.landfall.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.conformance.internal.oracle.LoopbackZooKeeper;
import dev.landfall.conformance.internal.trace.TraceReader;
import dev.landfall.dist.programs.KafkaNumbers;
import dev.landfall.dist.programs.OpaqueTrident;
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
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.storm.shade.org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.storm.shade.org.apache.curator.retry.RetryOneTime;
import org.apache.storm.shade.org.apache.zookeeper.ZooDefs;
import org.apache.storm.shade.org.apache.zookeeper.data.ACL;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Each fault under load, on both backends at once. With {@code -Dlandfall.faults=long} they are as
 * many and as long as the manual says.
 */
@Tag("full")
@Tag("cluster")
@Execution(ExecutionMode.CONCURRENT)
class ClusterFaultsIT {
  private static final boolean IS_LONG = "long".equals(System.getProperty("landfall.faults"));
  private static final List<String> ENGINES = List.of("flink", "beam");
  private static final Duration LIMIT = Duration.ofMinutes(4);

  /** After a failure, the logs and ledgers in it are the only evidence. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void aTaskThatThrowsOrDiesIsRecreatedInPlace() throws Exception {
    try (var cluster = new TestCluster(folder, 2, "")) {
      for (String engine : ENGINES) {
        TopologyFolder topology = submit(cluster, engine, "shell=true");
        String job = cluster.jobOf(topology.name());
        Duration afterBolt = cause(topology, "throw in relay");
        Duration afterShell = cause(topology, "die");
        assertThat(topology.lines("start"))
            .filteredOn(start -> start.startsWith("spout"))
            .as("starts of the spout, which replays from memory")
            .hasSize(1);
        Duration afterSpout = cause(topology, "throw in spout");

        report(
            "bolt, subprocess and spout on " + engine,
            topology.assertNothingIsLost(),
            List.of(afterBolt, afterShell, afterSpout));
        assertThat(topology.lines("start")).as("nine tasks, and three again").hasSize(12);
        // Stewards report once a second.
        await()
            .untilAsserted(
                () ->
                    assertThat(cluster.landfall("get-errors", topology.name()).result())
                        .containsPattern("\"relay\":\"[^\"]*Thrown on purpose")
                        .containsPattern("\"spout\":\"[^\"]*Thrown on purpose")
                        .contains("\"shell\":\""));
        assertThat(cluster.get("/jobs/" + job + "/exceptions")).contains("\"entries\":[]");
        cluster.landfall("kill", topology.name(), "-w", 0).result();
      }
      assertThat(
              Pattern.compile("Spout \"spout\".* re-created in (\\d+) ms")
                  .matcher(cluster.log())
                  .results()
                  .map(wait -> wait.group(1)))
          .as("back-off after two failures in a row, on each engine")
          .containsExactlyInAnyOrder("100", "200", "100", "200");
    }
  }

  @Test
  void taskManagersAreKilledUnderKafkaAndTrident() throws Exception {
    Path jar = Home.packPrograms(folder.resolve("app.jar"));
    try (var broker = new KafkaBroker(folder);
        var zooKeeper = new LoopbackZooKeeper(folder.resolve("zookeeper"));
        var cluster = new TestCluster(folder, 4, "")) {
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
          .until(
              () ->
                  cluster
                          .log()
                          .lines()
                          .filter(line -> line.matches(".*LATEST.*Resetting offset.*"))
                          .count()
                      >= 2 * KafkaBroker.PARTITIONS);
      broker.produce(topic, 0, 100);
      awaitAll(broker, topologies, 100);

      // All is committed, so a failover must neither read it again nor skip what comes meanwhile.
      List<Long> read = readsBelow(100, topologies);
      cluster.killTaskManager(0);
      broker.produce(topic, 100, 200);
      awaitAll(broker, topologies, 200);
      assertThat(readsBelow(100, topologies)).isEqualTo(read);

      for (TopologyFolder topology : topologies.values()) {
        failMasterAfterACommit(cluster, zooKeeper, topology);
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
                                broker.produce(
                                    topic, from + 1000 * part, from + 1000 * (part + 1))));
        topologies.get("flink").assertHasAll("LATEST", from + 1);
        long start = System.nanoTime();
        cluster.killTaskManager(kill % 2);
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
        assertThat(
                topology.lines("start").stream().map(start -> start.split(" ", -1)[2]).distinct())
            .as("topology ids")
            .hasSize(1);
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
  }

  @Test
  void twoPinnedWorkersSurviveTheLossOfOne() throws Exception {
    try (var cluster = new TestCluster(folder, 1, "")) {
      TopologyFolder topology = submit(cluster, "flink", "landfall.layout=pinned");
      assertThat(topology.lines("fact"))
          .contains("data edge crossed", "back edge crossed", "ack crossed");
      long start = System.nanoTime();
      cluster.killTaskManager(1);
      await().atMost(LIMIT).until(() -> topology.lines("start").size() >= 18);
      topology.awaitFlow();
      Duration time = Duration.ofNanos(System.nanoTime() - start);

      report("TaskManager of a pinned worker", topology.assertNothingIsLost(), List.of(time));
    }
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
  private static void failMasterAfterACommit(
      TestCluster cluster, LoopbackZooKeeper zooKeeper, TopologyFolder topology) throws Exception {
    String txid = "/transactional/" + topology.name() + "/coordinator/currtx";
    Callable<Long> refusals =
        () -> cluster.log().lines().filter(line -> line.endsWith("NoAuth for /currtx")).count();
    long before = refusals.call();
    try (var client =
        CuratorFrameworkFactory.newClient("127.0.0.1:" + zooKeeper.port(), new RetryOneTime(100))) {
      client.start();
      client
          .setACL()
          .withACL(
              List.of(
                  new ACL(ZooDefs.Perms.READ | ZooDefs.Perms.ADMIN, ZooDefs.Ids.ANYONE_ID_UNSAFE)))
          .forPath(txid);
      await().atMost(LIMIT).pollInterval(Duration.ofMillis(500)).until(refusals, n -> n > before);
      client.setACL().withACL(ZooDefs.Ids.OPEN_ACL_UNSAFE).forPath(txid);
    }
  }

  @Test
  void theJobManagerIsKilledWithHighAvailabilityOn() throws Exception {
    try (var zooKeeper = new LoopbackZooKeeper(folder.resolve("zookeeper"));
        var cluster =
            new TestCluster(
                folder,
                3,
                "high-availability: {type: zookeeper, storageDir: '%s', zookeeper: {quorum: '127.0.0.1:%d', client.session-timeout: 10 s}}\n"
                    .formatted(folder.resolve("ha").toUri(), zooKeeper.port()))) {
      TopologyFolder resting = submit(cluster, "flink");
      cluster.landfall("deactivate", resting.name()).result();
      List<TopologyFolder> topologies = List.of(submit(cluster, "flink"), submit(cluster, "beam"));
      long start = System.nanoTime();
      cluster.killJobManager();
      for (TopologyFolder topology : topologies) {
        await().atMost(LIMIT).until(() -> topology.lines("start").size() >= 18);
        topology.awaitFlow();
      }
      Duration time = Duration.ofNanos(System.nanoTime() - start);

      for (TopologyFolder topology : topologies) {
        report("JobManager", topology.assertNothingIsLost(), List.of(time));
        assertThat(topology.lines("start").stream().map(each -> each.split(" ", -1)[2]).distinct())
            .as("topology ids")
            .hasSize(1);
      }

      // With every process lost, only the storage knows a status, and only the client a rebalance.
      String moving = topologies.get(0).name();
      Child rebalance =
          topologies
              .get(0)
              .suspendOnceDeactivated(
                  () -> throughZooKeeper(cluster, "rebalance", moving, "-n", 1, "-w", 10));
      cluster.killTaskManager(0);
      cluster.killTaskManager(1);
      cluster.killJobManager();
      rebalance.signal("CONT");
      rebalance.result();
      await()
          .atMost(LIMIT)
          .untilAsserted(
              () ->
                  assertThat(throughZooKeeper(cluster, "list").result())
                      .containsPattern(resting.name() + " +INACTIVE")
                      .containsPattern(moving + " +ACTIVE +\\d+ +1 "));
      assertThat(resting.lines("start")).hasSize(9);

      String job = cluster.jobOf(resting.name());
      Path kept = folder.resolve("ha/default/blob/job_" + job);
      assertThat(kept).isDirectoryContaining("glob:**/landfall-status-*");
      cluster.landfall("kill", resting.name(), "-w", 0).result();
      await().untilAsserted(() -> assertThat(kept).doesNotExist());
    }
  }

  /** No address is given, so the client asks ZooKeeper for the leader. */
  private Child throughZooKeeper(TestCluster cluster, Object... arguments) throws IOException {
    return new Child(
        folder,
        Stream.concat(
                Stream.of("env", "FLINK_CONF_DIR=" + cluster.folder, Home.LAUNCHER),
                Stream.of(arguments))
            .toList());
  }

  @Test
  void aStalledSinkHoldsTheSpoutBackAndACycleHasALimit() throws Exception {
    try (var cluster =
        new TestCluster(folder, 2, "execution.checkpointing: {interval: 1 s, timeout: 2 s}\n")) {
      for (String engine : ENGINES) {
        for (int ackers = 0; ackers < 2; ackers++) {
          TopologyFolder topology =
              submit(
                  cluster,
                  engine,
                  "topology.acker.executors=" + ackers,
                  "hurry=true",
                  "topology.executor.receive.buffer.size=1024");
          topology.signal("stall");
          var last = new AtomicLong(-1);
          // It has no max pending, so only back pressure can stop it.
          await()
              .atMost(LIMIT)
              .pollInterval(Duration.ofSeconds(1))
              .during(Duration.ofSeconds(8))
              .until(() -> last.getAndSet(topology.emitted()) == topology.emitted());
          Thread.sleep(IS_LONG ? 60_000 : 3000);
          assertThat(topology.emitted() - last.get())
              .as("emits while all is full")
              .isLessThan(10_000);
          for (Child taskManager : cluster.taskManagers) {
            assertThat(
                    Long.parseLong(
                        TestCluster.find(
                            jcmd(taskManager, "GC.class_histogram"), "Total +\\d+ +(\\d+)")))
                .as("live bytes")
                .isLessThan(300L << 20);
          }
          Files.delete(topology.folder().resolve("stall"));
          Duration time = topology.awaitFlow();

          report(
              "stall with %d ackers on %s".formatted(ackers, engine),
              topology.assertNothingIsLost(),
              List.of(time));
          assertThat(topology.lines("start")).hasSize(9);
          cluster.landfall("kill", topology.name(), "-w", 0).result();
        }
        TopologyFolder topology = submit(cluster, engine);
        topology.signal("flood");
        await()
            .atMost(LIMIT)
            .untilAsserted(
                () ->
                    assertThat(cluster.landfall("get-errors", topology.name()).result())
                        .contains("More than 1,000,000 tuples wait", "landfall.cycle.max.waiting"));
        Files.delete(topology.folder().resolve("flood"));
        topology.awaitFlow();
        topology.assertNothingIsLost();
        cluster.landfall("kill", topology.name(), "-w", 0).result();
      }
    }
  }

  @Test
  void submitsAndKillsLeakNothing() throws Exception {
    try (var zooKeeper = new LoopbackZooKeeper(folder.resolve("zookeeper"));
        var cluster = new TestCluster(folder, 3, "")) {
      for (int round = 0; round < (IS_LONG ? 50 : 3); round++) {
        String engine = ENGINES.get(round % 2);
        if (round % 3 < 2) {
          cluster.landfall("kill", submit(cluster, engine, "shell=true").name(), "-w", 0).result();
        } else {
          long before = rows();
          cluster
              .landfall(
                  "jar",
                  "--engine",
                  engine,
                  Home.packPrograms(
                      folder.resolve("opaque.jar"),
                      Home.PATH.resolve("lib/conformance/landfall-conformance-tests.jar")),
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
          cluster.landfall("kill", "opaque", "-w", 0).result();
        }
      }

      for (Child daemon :
          List.of(cluster.jobManager, cluster.taskManagers.get(0), cluster.taskManagers.get(1))) {
        LoaderReleaseAgent.releaseIn(daemon.pid(), folder);
        await()
            .pollInterval(Duration.ofSeconds(1))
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
                      .as("class loaders")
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
  }

  private long rows() {
    return new TraceReader(folder).read().kind("row").size();
  }

  private String jcmd(Child daemon, String command) throws Exception {
    return new Child(
            folder,
            List.of(Path.of(System.getProperty("java.home"), "bin", "jcmd"), daemon.pid(), command))
        .result();
  }

  private TopologyFolder submit(TestCluster cluster, String engine, String... settings)
      throws Exception {
    TopologyFolder topology = TopologyFolder.in(folder);
    Path jar = Home.packWithScript(folder.resolve(topology.name() + ".jar"));
    cluster
        .landfall(
            "jar",
            topology.arguments(
                jar,
                engine,
                Stream.concat(Stream.of("topology.workers=2"), Stream.of(settings))
                    .toArray(String[]::new)))
        .result();
    topology.awaitFlow();
    return topology;
  }

  private static Duration cause(TopologyFolder topology, String fault) throws IOException {
    topology.signal(fault);
    await().until(() -> Files.notExists(topology.folder().resolve(fault)));
    return topology.awaitFlow();
  }

  private static void report(String fault, int duplicates, List<Duration> recoveries) {
    System.out.printf(
        "Fault: %s: 0 lost, %,d duplicates, recovered in %s ms%n",
        fault, duplicates, recoveries.stream().map(Duration::toMillis).toList());
  }
}
