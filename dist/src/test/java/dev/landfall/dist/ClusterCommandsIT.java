package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.cluster.internal.job.JobMain;
import dev.landfall.conformance.internal.harness.Ports;
import dev.landfall.conformance.internal.harness.StormServices;
import dev.landfall.dist.programs.Program;
import dev.landfall.testflink.internal.Daemon;
import dev.landfall.testflink.internal.Machine;
import dev.landfall.testflink.internal.StandaloneCluster;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.storm.generated.TopologySummary;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The installed commands, on one cluster of processes that has checkpoints on. The tests of
 * flink-cluster hold the details of each command, in one JVM.
 */
@Order(2)
@Tag("full")
@Tag("cluster")
class ClusterCommandsIT {
  private static final Map<String, PackagedJob> PACKAGED_BY_ENGINE = new HashMap<>();

  private record PackagedJob(Path jar, TopologyFolder topology) {}

  @TempDir static Path folder;
  private static TestCluster cluster;
  private static Path jar;

  @BeforeAll
  static void start() throws Exception {
    cluster = new TestCluster(folder, 2, "execution.checkpointing.interval: 1 s\n");
    jar = Home.packWithScript(folder.resolve("app.jar"), Home.outsideJar("jackson-core-2.20.0"));
  }

  /** A test that fails must not keep the slots of the next. */
  @AfterEach
  void cancelWhatIsLeft() throws Exception {
    cluster.cancelAll();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void eachCommandReachesATopologyByItsName() throws Exception {
    TopologyFolder topology = submitAcrossTaskManagers("flink");
    String name = topology.name();
    String id =
        TestCluster.find(cluster.landfall("list").result(), name + " +ACTIVE +11 +2 +\\d+ +(\\S+)");
    assertRefused(
        cluster.landfall("jar", topology.arguments(jar, "flink")), "already exists on the cluster");

    cluster.landfall("deactivate", name).result();
    cluster.landfall("rebalance", name, "-w", 0, "-n", 3, "-e", "sink=4").result();
    assertThat(cluster.nimbus().getTopologySummaryByName(name))
        .returns("INACTIVE", TopologySummary::get_status)
        .returns(3, TopologySummary::get_num_workers)
        .returns(id, TopologySummary::get_id);
    assertThat(topology.lines("start")).as("tasks that have been opened").hasSize(9);
    cluster.landfall("activate", name).result();
    assertGoesOnAfterTheRebalance(topology);

    String job = cluster.jobOf(name);
    try (Child kill = cluster.landfall("kill", name, "-w", 600)) {
      await()
          .until(
              () -> cluster.nimbus().getTopologySummaryByName(name).get_status(), "KILLED"::equals);
      cluster.kill(name);
      kill.assertExits(0);
    }
    assertThat(cluster.get("/jobs/" + job + "/status")).contains("FINISHED");
    assertRefused(cluster.landfall("activate", name), name + " is not alive");
  }

  @Test
  @Tag("exhaustive")
  void aTopologyOnBeamIsRebalancedAndKilledPastAWrongName() throws Exception {
    TopologyFolder topology = submitAcrossTaskManagers("beam");
    String name = topology.name();

    cluster.landfall("rebalance", name, "-w", 0, "-e", "sink=4").result();
    assertGoesOnAfterTheRebalance(topology);

    assertKilledPastAWrongName(name);
  }

  private static void assertKilledPastAWrongName(String name) throws Exception {
    String job = cluster.jobOf(name);
    assertRefused(
        cluster.landfall("kill", "-w", 0, "wrong", name), "The cluster runs [" + name + "]");
    assertRefused(cluster.landfall("kill", "-w", 0, "-i", "wrong", name), "The cluster runs []");
    assertThat(cluster.get("/jobs/" + job + "/status")).contains("FINISHED");
  }

  /** Also checks what Flink's own UI shows of the job. */
  private static TopologyFolder submitAcrossTaskManagers(String engine) throws Exception {
    TopologyFolder topology = cluster.submitNumbers(jar, engine, "timed=true");
    assertThat(topology.lines("fact"))
        .contains("data edge crossed", "feedback edge crossed", "ack crossed");
    String job = cluster.jobOf(topology.name());
    await()
        .untilAsserted(
            () ->
                assertThat(cluster.get("/jobs/" + job + "/checkpoints"))
                    .containsPattern("\"completed\":[1-9]"));
    assertHasMetrics(job);

    return topology;
  }

  private static void assertGoesOnAfterTheRebalance(TopologyFolder topology) throws IOException {
    await().atMost(Duration.ofMinutes(3)).until(() -> topology.lines("start").size() >= 18);
    topology.awaitFlow();
    topology.assertNothingIsLost();
    assertThat(new HashSet<>(topology.lines("key"))).as("keys with their tasks").hasSize(10);
    assertThat(topology.lines("start")).hasSize(18);
    assertThat(topology.topologyIds()).hasSize(1);
    assertThat(topology.lines("executor"))
        .as("executors, before and after")
        .contains("sink-executor[7, 8]", "sink-executor[7]");
  }

  @Test
  void tridentOnTwoWorkersIsRefusedWithoutAZooKeeper() throws Exception {
    assertRefused(
        cluster.landfall(
            "jar", Home.EXAMPLES, "dev.landfall.examples.Trident", "-c", "topology.workers=2"),
        "needs a ZooKeeper");
  }

  @Test
  void aZooKeeperThatDoesNotAnswerIsRefused() throws Exception {
    assertRefused(
        cluster.landfall(
            "jar",
            Home.EXAMPLES,
            "dev.landfall.examples.Trident",
            "-c",
            "storm.zookeeper.servers=[\"127.0.0.1\"]",
            "-c",
            "storm.zookeeper.port=" + Ports.free()),
        "no ZooKeeper answers");
  }

  @Test
  void aClientOfAnotherFlinkIsRefused(@TempDir Path other) throws Exception {
    boolean isOldest = cluster.get("/overview").contains("\"2.0.");
    Files.createSymbolicLink(
        other.resolve("lib"), Home.PATH.resolve(isOldest ? "lib/flink" : "lib/beam"));
    assertRefused(
        cluster.landfall(
            List.of("FLINK_HOME=" + other), "jar", Home.EXAMPLES, "dev.landfall.examples.All"),
        "Point FLINK_HOME at a Flink");
  }

  @Test
  void classesThatAreTooNewForTheClusterAreRefused(@TempDir Path own) throws Exception {
    Path modern =
        SmallJar.compile(own.resolve("classes"))
            .withRelease("Helper", 25)
            .write(own.resolve("modern.jar"));

    assertRefused(
        cluster.landfall(List.of("JAVA_HOME=" + Java25IT.findJdk()), "jar", modern, SmallJar.MAIN),
        "com.example.Helper was compiled for Java 25, but the cluster runs on Java "
            + Runtime.version().feature());
  }

  @Test
  void classesOfJava25RunInWorkersOfThatJavaWithNoWarning(@TempDir Path own) throws Exception {
    Path jdk = Java25IT.findJdk();
    Callable<String> log = cluster.logFromNow();

    cluster
        .landfall(
            List.of("JAVA_HOME=" + jdk),
            "jar",
            "-c",
            "landfall.worker.java=" + jdk,
            "-c",
            "worker.childopts=-XX:TieredStopAtLevel=1",
            Java25IT.compileJar(own),
            Java25IT.MAIN)
        .result();

    await().atMost(Duration.ofMinutes(3)).until(() -> log.call().contains("got a word on Java 25"));
    assertThat(log.call()).doesNotContainPattern("\\[modern worker 0] .*(WARNING|warning)");
  }

  @Test
  void flinksOwnConfigFileNamesTheCluster() throws Exception {
    assertThat(
            new Child(
                    folder,
                    List.of(
                        "env",
                        "-u",
                        "FLINK_HOME",
                        "FLINK_CONF_DIR=" + cluster.folder,
                        Home.LAUNCHER,
                        "list"))
                .result())
        .isEqualTo("No topologies running.\n");
  }

  @Test
  void packageRefusesAMainThatDoesNotSubmitTheTopology(@TempDir Path own) throws Exception {
    try (var child =
        Child.landfall(
            own,
            "package",
            "-o",
            "none.jar",
            "--topology",
            "other",
            jar,
            Program.class.getName(),
            "leave")) {
      child.assertExits(2);
      assertThat(child.err()).contains("main submits [program]");
    }
    assertRefused(
        Child.landfall(own, "package", "-o", "none.jar", jar, Program.class.getName(), "conf"),
        "without submitting a topology");
  }

  @Test
  void aJarOnBeamKeepsItsJacksonMaySubmitFromAnotherThreadAndIsKilledPastAWrongName()
      throws Exception {
    Callable<String> log = cluster.logFromNow();
    cluster.landfall("jar", "--engine", "beam", jar, Program.class.getName(), "later").result();
    await().atMost(Duration.ofMinutes(3)).until(() -> log.call().contains("executed"));
    assertKilledPastAWrongName("program");
    assertThat(log.call()).contains("JsonFactory is version 2.20.0", "cleaned up");
  }

  @Test
  void aJarOfStorm0RunsWithItsScriptsOnFlink() throws Exception {
    assertOldJarRuns("flink", "0.10.0", "storm.starter.WordCountTopologyNode");
  }

  @Test
  @Tag("exhaustive")
  void aJarOfStorm1RunsWithItsScriptsOnBeam() throws Exception {
    assertOldJarRuns("beam", "1.2.2", "org.apache.storm.starter.WordCountTopology");
  }

  private static void assertOldJarRuns(String engine, String version, String main)
      throws Exception {
    Callable<String> log = cluster.logFromNow();
    cluster
        .landfall(
            "jar",
            "--engine",
            engine,
            Home.outsideJar("storm-starter-" + version),
            main,
            "old",
            "-c",
            "topology.workers=1",
            "-c",
            "topology.max.task.parallelism=2")
        .result();
    await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(500))
        .until(
            log, Pattern.compile("count:\\d+ emits on default to \\[] \\[\\w+, 2]").asPredicate());
    cluster.kill("old");
    assertThat(cluster.processes.taskManagers()).flatMap(Daemon::descendants).isEmpty();
  }

  @Test
  void drpcGoesThroughStormsServer(@TempDir Path own) throws Exception {
    try (var services =
        new StormServices(
            Home.PATH.resolve("lib/conformance/landfall-conformance-tests.jar"), own)) {
      Path yaml = Files.writeString(own.resolve("storm.yaml"), services.yaml());
      assertThat(
              cluster
                  .landfall("jar", "--config", yaml, Home.EXAMPLES, "dev.landfall.examples.Drpc")
                  .result())
          .contains("[\"dave\",2]");
      assertThat(
              Child.landfall(own, "drpc-client", "--config", yaml, "-f", "counts", "any").result())
          .startsWith("counts \"any\" => \"[[")
          .contains("[\"erin\",1]");
      cluster.kill("drpc");
    }
  }

  @Test
  void aPackagedJobRunsThroughFlinksOwnToolsOnFlink(@TempDir Path own) throws Exception {
    assertRunsThroughFlinksOwnTools("flink", own);
  }

  @Test
  @Tag("exhaustive")
  void aPackagedJobRunsThroughFlinksOwnToolsOnBeam(@TempDir Path own) throws Exception {
    assertRunsThroughFlinksOwnTools("beam", own);
  }

  private static void assertRunsThroughFlinksOwnTools(String engine, Path own) throws Exception {
    PackagedJob packaged = packaged(engine);
    TopologyFolder topology = packaged.topology();
    Path job = packaged.jar();

    cluster.flink("run", "--detached", job).result();
    topology.awaitFlow();
    String first = cluster.jobOf(topology.name());
    String packagedId = cluster.nimbus().getTopologySummaryByName(topology.name()).get_id();
    assertThat(packagedId).matches(topology.name() + "-\\d+-\\d{10}");
    assertRefused(cluster.landfall("rebalance", topology.name(), "-n", 1), "is a packaged job");
    String savepoint =
        TestCluster.find(cluster.flink("savepoint", first, own.toUri()).result(), "Path: (\\S+)");
    cluster.kill(topology.name());

    String head =
        "--part\r\nContent-Disposition: form-data; name=\"jarfile\"; filename=\"job.jar\"\r\n\r\n";
    String uploaded =
        cluster.send(
            cluster
                .request("/jars/upload")
                .header("Content-Type", "multipart/form-data; boundary=part")
                .POST(
                    HttpRequest.BodyPublishers.concat(
                        HttpRequest.BodyPublishers.ofString(head),
                        HttpRequest.BodyPublishers.ofFile(job),
                        HttpRequest.BodyPublishers.ofString("\r\n--part--\r\n"))));
    String run =
        cluster.send(
            cluster
                .request("/jars/" + TestCluster.find(uploaded, "/([^/]+\\.jar)") + "/run")
                .POST(
                    HttpRequest.BodyPublishers.ofString(
                        "{\"programArgsList\":[\"--deployment\",\"second\"],\"savepointPath\":\""
                            + savepoint
                            + "\"}")));
    String second = TestCluster.find(run, "\"jobid\":\"(\\w+)");
    topology.awaitFlow();
    topology.assertNothingIsLost();
    assertThat(cluster.get("/jobs/" + second + "/checkpoints")).contains("\"restored\":1");
    cluster.kill(topology.name());

    assertThat(topology.topologyIds()).containsOnly(packagedId, topology.name() + "-second");
  }

  @Test
  void aPackagedJobRunsInApplicationModeOnBeam(@TempDir Path own) throws Exception {
    assertRunsInApplicationMode("beam", own);
  }

  @Test
  @Tag("exhaustive")
  void aPackagedJobRunsInApplicationModeOnFlink(@TempDir Path own) throws Exception {
    assertRunsInApplicationMode("flink", own);
  }

  private static void assertRunsInApplicationMode(String engine, Path own) throws Exception {
    PackagedJob packaged = packaged(engine);
    TopologyFolder topology = packaged.topology();
    String id = "0123456789abcdef".repeat(2);
    try (var application =
        new TestCluster(
            applicationCluster(own, Machine.LOOPBACK)
                .application(
                    "--job-id",
                    id,
                    "-Duser.artifacts.base-dir=" + own.resolve("artifacts"),
                    "--jars",
                    packaged.jar().toUri().toString()))) {
      topology.awaitFlow();
      assertThat(application.nimbus().getTopologySummaryByName(topology.name()).get_status())
          .isEqualTo("ACTIVE");
      assertThat(application.jobOf(topology.name())).isEqualTo(id);
      topology.assertNothingIsLost();
      application.landfall("kill", topology.name(), "-w", 0).result();
      assertThat(application.processes.jobManager().process().onExit())
          .succeedsWithin(Duration.ofMinutes(3))
          .returns(0, Process::exitValue);
    }
  }

  @Test
  void aJobInUsrlibKeepsItsIdWhenItsJobManagerStartsAnewOnFlink(@TempDir Path own)
      throws Exception {
    assertKeepsItsIdInUsrlib("flink", own);
  }

  @Test
  @Tag("exhaustive")
  void aJobInUsrlibKeepsItsIdWhenItsJobManagerStartsAnewOnBeam(@TempDir Path own) throws Exception {
    assertKeepsItsIdInUsrlib("beam", own);
  }

  private static void assertKeepsItsIdInUsrlib(String engine, Path own) throws Exception {
    PackagedJob packaged = packaged(engine);
    TopologyFolder topology = packaged.topology();
    Files.copy(packaged.jar(), Files.createDirectory(own.resolve("usrlib")).resolve("job.jar"));
    // Flink looks for usrlib beside its lib folder.
    var machine =
        new Machine(
            List.of("env", "FLINK_LIB_DIR=" + Files.createDirectory(own.resolve("lib"))),
            "127.0.0.1");
    try (var application =
        new TestCluster(
            applicationCluster(own, machine)
                .application("--job-classname", JobMain.class.getName()))) {
      topology.awaitFlow();
      String first = application.jobOf(topology.name());
      int tasks = topology.lines("start").size();

      application.processes.replaceJobManager();
      application.processes.replaceTaskManager(0);
      await()
          .atMost(Duration.ofMinutes(3))
          .until(() -> topology.lines("start").size() >= 2 * tasks);
      topology.awaitFlow();

      assertThat(application.jobOf(topology.name())).as("Flink's job id").isNotEqualTo(first);
      assertThat(topology.topologyIds()).hasSize(1);
      topology.assertNothingIsLost();
    }
  }

  private static StandaloneCluster.Builder applicationCluster(Path parent, Machine machine)
      throws IOException {
    return TestCluster.in(parent)
        .on(List.of(machine))
        .slotsPerTaskManager(2)
        .jvmOptions(TestCluster.SKIP_VERIFICATION);
  }

  /**
   * Packages the topology once for each engine, from a main that calls {@code System.exit}. The jar
   * names the topology's folder, so each test gets that folder empty.
   */
  private static PackagedJob packaged(String engine) throws Exception {
    if (!PACKAGED_BY_ENGINE.containsKey(engine)) {
      var job = new PackagedJob(folder.resolve(engine + "-job.jar"), TopologyFolder.in(folder));
      Object[] arguments =
          job.topology().arguments(jar, engine, "topology.workers=2", "shell=true", "exit=true");
      Child.landfall(
              folder,
              Stream.concat(Stream.of("package", "-o", job.jar()), Stream.of(arguments)).toArray())
          .result();
      PACKAGED_BY_ENGINE.put(engine, job);
    }
    PackagedJob job = PACKAGED_BY_ENGINE.get(engine);
    job.topology().clear();
    return job;
  }

  private static void assertHasMetrics(String job) throws Exception {
    String vertex =
        "/jobs/"
            + job
            + "/vertices/"
            + TestCluster.find(
                cluster.get("/jobs/" + job), "\"id\":\"(\\w+)\"[^{}]*\"name\":\"Source: steward")
            + "/subtasks/metrics";
    Stream<String> ofSpout =
        Stream.of("emitted", "acked", "failed", "pending", "completeLatency")
            .map(name -> "spout.task.11." + name);
    List<String> names =
        Stream.concat(
                ofSpout,
                Stream.of("executeLatency", "capacity", "user_relayed", "user_answer")
                    .map(name -> "relay.task.3." + name))
            .toList();
    await()
        .untilAsserted(
            () -> {
              assertThat(cluster.get(vertex)).contains(names);
              assertThat(cluster.get(vertex + "?get=landfall.component.relay.task.3.user_answer"))
                  .contains("\"max\":42");
              for (String name : names) {
                if (!name.endsWith("failed") && !name.endsWith("pending")) {
                  assertThat(cluster.get(vertex + "?get=landfall.component." + name))
                      .containsPattern("\"max\":[0.]*[1-9]");
                }
              }
            });
  }

  static void assertRefused(Child child, String message) throws Exception {
    try (child) {
      child.assertExits(1);
      assertThat(child.err()).contains(message).hasLineCount(1);
    }
  }
}
