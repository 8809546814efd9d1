package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.cluster.internal.job.JobMain;
import dev.landfall.conformance.internal.harness.Services;
import dev.landfall.dist.programs.Chain;
import dev.landfall.dist.programs.NativeJob;
import dev.landfall.dist.programs.Program;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands, on one cluster that has checkpoints on. */
@Tag("full")
@Tag("cluster")
class ClusterCommandsIT {
  private static final String APPLICATION =
      "org.apache.flink.container.entrypoint.StandaloneApplicationClusterEntryPoint";

  @TempDir static Path folder;
  private static TestCluster cluster;
  private static Path jar;

  @BeforeAll
  static void start() throws IOException {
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

  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam"})
  void aTopologyIsSteeredByName(String engine) throws Exception {
    TopologyFolder topology = TopologyFolder.in(folder);
    String name = topology.name();
    cluster
        .landfall("jar", topology.arguments(jar, engine, "topology.workers=2", "timed=true"))
        .result();
    topology.awaitFlow();
    assertThat(topology.lines("fact"))
        .contains("data edge crossed", "back edge crossed", "ack crossed");
    String id =
        TestCluster.find(cluster.landfall("list").result(), name + " +ACTIVE +11 +2 +\\d+ +(\\S+)");
    assertRefused(
        cluster.landfall("jar", topology.arguments(jar, engine)), "already exists on the cluster");

    String job = cluster.jobOf(name);
    await()
        .untilAsserted(
            () ->
                assertThat(cluster.get("/jobs/" + job + "/checkpoints"))
                    .containsPattern("\"completed\":[1-9]"));
    assertHasMetrics(job);
    assertThat(cluster.get("/jobs/" + job + "/config"))
        .as("what the UI shows, where a deployment's secrets must not be")
        .contains("user-config")
        .doesNotContainPattern("[A-Za-z0-9+/]{200}");

    cluster.landfall("deactivate", name).result();
    assertRefused(
        cluster.landfall("rebalance", name, "-e", "snik=2"), "Choose among [relay, sink, spout]");
    cluster.landfall("rebalance", name, "-w", 1, "-n", 3, "-e", "sink=4").result();
    assertThat(cluster.landfall("list").result())
        .containsPattern(name + " +INACTIVE +11 +3 +\\d+ +" + id);
    assertThat(topology.lines("start")).as("tasks that have been opened").hasSize(9);
    cluster.landfall("activate", name).result();
    topology.awaitFlow();
    cluster.landfall("rebalance", name, "-w", 1, "-e", "relay=1").result();
    topology.awaitFlow();
    topology.assertNothingIsLost();
    assertThat(new HashSet<>(topology.lines("key"))).as("keys with their tasks").hasSize(10);
    assertThat(topology.lines("start"))
        .hasSize(27)
        .allMatch(start -> start.contains(" " + id + " "));
    assertThat(topology.lines("executor"))
        .as("executors, before and after")
        .contains("sink-executor[7, 8]", "sink-executor[7]", "relay-executor[3, 4, 5, 6]");

    String last = cluster.jobOf(name);
    cluster.landfall("kill", name, "-w", 1).result();
    assertThat(cluster.get("/jobs/" + last + "/status")).contains("FINISHED");
    assertThat(topology.folder().resolve("rendezvous").toFile().list()).isNullOrEmpty();
    assertRefused(cluster.landfall("activate", name), name + " is not alive");
  }

  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam"})
  void oneWorkerKeepsItsObjectsAndAKillLetsItsTreesFinish(String engine) throws Exception {
    TopologyFolder topology = TopologyFolder.in(folder);
    cluster
        .landfall(
            "jar",
            topology.arguments(jar, engine, "object=true", "topology.message.timeout.secs=120"))
        .result();
    topology.awaitFlow();
    topology.signal("stall");
    Child kill = cluster.landfall("kill", topology.name(), "-w", 600);
    await().until(() -> cluster.landfall("list").result().contains("KILLED"));
    assertThat((long) topology.lines("sink").size()).isLessThan(topology.emitted());
    Files.delete(topology.folder().resolve("stall"));
    topology.assertHasAll("sink", (int) topology.emitted());
    cluster.landfall("kill", topology.name(), "-w", 0).result();
    kill.result();

    assertThat(topology.lines("fact")).containsOnly("shares a static");
    assertThat(topology.assertHasAll("sink", (int) topology.emitted())).as("duplicates").isZero();
  }

  @ParameterizedTest
  @CsvSource({"kill, is not alive. The cluster runs []", "activate, has been activated"})
  void aCommandDuringTheWaitOfARebalanceStands(String command, String message) throws Exception {
    TopologyFolder topology = TopologyFolder.in(folder);
    cluster.landfall("jar", topology.arguments(jar, "flink")).result();
    topology.awaitFlow();
    Child rebalance =
        topology.suspendOnceDeactivated(
            () -> cluster.landfall("rebalance", topology.name(), "-w", 10, "-e", "sink=1"));
    cluster.landfall(command, topology.name()).result();
    rebalance.signal("CONT");

    assertRefused(rebalance, message);
    assertThat(topology.lines("start")).as("tasks that have been opened").hasSize(9);
  }

  @Test
  void aRebalanceThatNeedsASettingSaysHowToGiveIt() throws Exception {
    cluster
        .landfall(
            "jar",
            "--engine",
            "beam",
            Home.EXAMPLES,
            "dev.landfall.examples.WordCount",
            "-c",
            "topology.workers=1")
        .result();
    assertRefused(
        cluster.landfall("rebalance", "word-count", "-n", 2),
        "a folder that they all share. A rebalance keeps the conf");
    assertThat(cluster.landfall("list").result()).containsPattern("word-count +ACTIVE");
    cluster.landfall("kill", "word-count", "-w", 0).result();
  }

  @Test
  void anObjectThatCannotCrossIsNamedWithItsEdgeAndTheRemedy() throws Exception {
    TopologyFolder topology = TopologyFolder.in(folder);
    cluster
        .landfall("jar", topology.arguments(jar, "flink", "object=true", "landfall.layout=spread"))
        .result();
    await()
        .untilAsserted(
            () ->
                assertThat(
                        cluster.landfall("get-errors", topology.name()).result().replace("\\", ""))
                    .contains(
                        "\"spout\" sends \"relay\"",
                        "java.lang.Object",
                        "landfall.layout: pinned"));
    cluster.landfall("kill", topology.name(), "-w", 0).result();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      flink | WordCount | landfall.layout=spread | needs 12 slots, but the cluster has 4 free
      flink | WordCount | landfall.layout=loose  | Set it to pinned or spread
      beam  | WordCount | topology.workers=2     | Set landfall.backchannel.rendezvous
      flink | Trident   | topology.workers=2     | needs a ZooKeeper
      """)
  void aSubmitThatCannotWorkIsRefused(String engine, String main, String setting, String message)
      throws Exception {
    assertRefused(
        cluster.landfall(
            "jar",
            "--engine",
            engine,
            Home.EXAMPLES,
            "dev.landfall.examples." + main,
            "-c",
            setting),
        message);
  }

  @Test
  void pinnedWorkersEachKeepTheirObjects() throws Exception {
    TopologyFolder topology = TopologyFolder.in(folder);
    cluster
        .landfall(
            "jar",
            topology.arguments(
                jar, "flink", "object=true", "topology.workers=2", "landfall.layout=pinned"))
        .result();
    topology.awaitFlow();

    topology.assertNothingIsLost();
    assertThat(topology.lines("fact")).contains("shares a static", "back edge crossed");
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
            "storm.zookeeper.port=" + Home.freePort()),
        "no ZooKeeper answers");
  }

  @Test
  void aTopologyMayWaitForSlotsAndBeKilledPastAWrongName() throws Exception {
    cluster
        .landfall(
            "jar",
            Home.EXAMPLES,
            "dev.landfall.examples.WordCount",
            "-c",
            "landfall.layout=spread",
            "-c",
            "landfall.skip.cluster.checks=true")
        .result();

    assertRefused(
        cluster.landfall("kill", "-w", 0, "wrong", "word-count"), "The cluster runs [word-count]");
    assertRefused(
        cluster.landfall("kill", "-w", 0, "-i", "wrong", "word-count"), "The cluster runs []");
  }

  @Test
  void aClientOfAnotherFlinkIsRefused(@TempDir Path other) throws Exception {
    boolean isOldest = cluster.get("/overview").contains("\"2.0.");
    Files.createSymbolicLink(
        other.resolve("lib"), Home.PATH.resolve(isOldest ? "lib/flink" : "lib/beam"));
    assertRefused(
        new Child(
            folder,
            List.of(
                "env",
                "FLINK_HOME=" + other,
                Home.LAUNCHER,
                "jar",
                "--cluster",
                cluster.address,
                Home.EXAMPLES,
                "dev.landfall.examples.All")),
        "Point FLINK_HOME at a Flink");
  }

  @Test
  void classesThatAreTooNewForTheClusterAreRefused(@TempDir Path own) throws Exception {
    Path modern =
        SmallJar.compile(own.resolve("classes"))
            .withRelease("Helper", 25)
            .write(own.resolve("modern.jar"));

    assertRefused(
        new Child(
            own,
            List.of(
                "env",
                "JAVA_HOME=" + Java25IT.findJdk(),
                Home.LAUNCHER,
                "jar",
                "--cluster",
                cluster.address,
                modern,
                SmallJar.MAIN)),
        "com.example.Helper was compiled for Java 25, but the cluster runs on Java "
            + Runtime.version().feature());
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
  void aMainThatExitsIsPackaged(@TempDir Path own) throws Exception {
    Child.landfall(own, "package", "-o", "job.jar", jar, Program.class.getName(), "leave").result();
    assertThat(own.resolve("job.jar")).isNotEmptyFile();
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
  void aJarKeepsItsOwnJacksonBesideBeamAndMaySubmitFromAnotherThread() throws Exception {
    cluster.landfall("jar", "--engine", "beam", jar, Program.class.getName(), "later").result();
    awaitLog("executed");
    cluster.landfall("kill", "program", "-w", 0).result();
    assertThat(cluster.log()).contains("JsonFactory is version 2.20.0", "cleaned up");
  }

  @ParameterizedTest
  @CsvSource({
    "flink, 0.10.0, storm.starter.WordCountTopologyNode",
    "beam, 1.2.2, org.apache.storm.starter.WordCountTopology"
  })
  void oldJarsRunWithTheirScripts(String engine, String version, String main) throws Exception {
    Callable<Long> counts =
        () ->
            Pattern.compile("count:\\d+ emits on default to \\[] \\[\\w+, 2]")
                .matcher(cluster.log())
                .results()
                .count();
    long before = counts.call();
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
        .pollInterval(Duration.ofSeconds(1))
        .until(counts, now -> now > before);
    cluster.landfall("kill", "old", "-w", 0).result();
    assertThat(cluster.taskManagers).flatMap(Child::descendants).isEmpty();
  }

  @Test
  void drpcGoesThroughStormsServer(@TempDir Path own) throws Exception {
    try (var services =
        new Services(Home.PATH.resolve("lib/conformance/landfall-conformance-tests.jar"), own)) {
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
      cluster.landfall("kill", "drpc", "-w", 0).result();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam"})
  void aPackagedJobRunsThroughFlinksOwnTools(String engine, @TempDir Path own) throws Exception {
    TopologyFolder topology = TopologyFolder.in(folder);
    Path job = pack(topology, engine, own);

    cluster.flink("run", "--detached", job).result();
    topology.awaitFlow();
    String first = cluster.jobOf(topology.name());
    String packagedId =
        TestCluster.find(
            cluster.landfall("list").result(), "(" + topology.name() + "-\\d+-\\d{10})");
    assertRefused(cluster.landfall("rebalance", topology.name(), "-n", 1), "is a packaged job");
    String savepoint =
        TestCluster.find(cluster.flink("savepoint", first, own.toUri()).result(), "Path: (\\S+)");
    cluster.landfall("kill", topology.name(), "-w", 0).result();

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
    cluster.landfall("kill", topology.name(), "-w", 0).result();

    assertThat(topology.lines("start"))
        .extracting(start -> start.split(" ", -1)[2])
        .containsOnly(packagedId, topology.name() + "-second");
  }

  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam"})
  void aPackagedJobRunsInApplicationMode(String engine, @TempDir Path own) throws Exception {
    TopologyFolder topology = TopologyFolder.in(folder);
    String id = "0123456789abcdef".repeat(2);
    List<String> entryPoint =
        List.of(
            APPLICATION,
            "--job-id",
            id,
            "-Duser.artifacts.base-dir=" + own.resolve("artifacts"),
            "--jars",
            pack(topology, engine, own).toUri().toString());
    try (var application =
        new TestCluster(own, 2, "", List.of(TestCluster.Machine.HERE), entryPoint)) {
      topology.awaitFlow();
      assertThat(application.landfall("list").result())
          .containsPattern(topology.name() + " +ACTIVE");
      assertThat(application.jobOf(topology.name())).isEqualTo(id);
      topology.assertNothingIsLost();
      application.landfall("kill", topology.name(), "-w", 0).result();
      application.jobManager.assertExits(0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam"})
  void aJobInUsrlibKeepsItsIdWhenItsJobManagerStartsAnew(String engine, @TempDir Path own)
      throws Exception {
    TopologyFolder topology = TopologyFolder.in(folder);
    pack(topology, engine, Files.createDirectory(own.resolve("usrlib")));
    // Flink looks for usrlib beside its lib folder.
    var machine =
        new TestCluster.Machine(
            List.of("env", "FLINK_LIB_DIR=" + Files.createDirectory(own.resolve("lib"))),
            "127.0.0.1");
    try (var application =
        new TestCluster(
            own,
            2,
            "",
            List.of(machine),
            List.of(APPLICATION, "--job-classname", JobMain.class.getName()))) {
      topology.awaitFlow();
      String first = application.jobOf(topology.name());
      int tasks = topology.lines("start").size();

      application.killJobManager();
      application.killTaskManager(0);
      await()
          .atMost(Duration.ofMinutes(3))
          .until(() -> topology.lines("start").size() >= 2 * tasks);
      topology.awaitFlow();

      assertThat(application.jobOf(topology.name())).as("Flink's job id").isNotEqualTo(first);
      assertThat(topology.lines("start").stream().map(start -> start.split(" ", -1)[2]).distinct())
          .as("topology ids")
          .hasSize(1);
      topology.assertNothingIsLost();
    }
  }

  @Test
  void anAdaptiveSchedulerNeverRunsATopologyOnTooFewSlots(@TempDir Path own) throws Exception {
    try (var adaptive =
        new TestCluster(
            own,
            1,
            "jobmanager.scheduler: adaptive\njobmanager.adaptive-scheduler.submission.resource-stabilization-timeout: 1 s\n",
            List.of(TestCluster.Machine.HERE),
            List.of(TestCluster.SESSION))) {
      adaptive.awaitTaskManagers();
      for (String engine : List.of("flink", "beam")) {
        TopologyFolder topology = TopologyFolder.in(folder);
        assertRefused(
            adaptive.landfall(
                "jar",
                topology.arguments(
                    jar, engine, "topology.workers=2", "landfall.skip.cluster.checks=true")),
            "needs 2 slots, but the cluster has 1 free. Its adaptive scheduler");

        // Flink's own client knows no better.
        adaptive.flink("run", "--detached", pack(topology, engine, own)).result();
        String job =
            TestCluster.find(
                adaptive.get("/jobs/overview"), "\"jid\":\"(\\w+)\",\"name\":\"" + topology.name());
        await()
            .untilAsserted(
                () ->
                    assertThat(adaptive.get("/jobs/" + job + "/exceptions"))
                        .contains("with 1 subtasks, but the topology was planned for 2"));
        assertThat(topology.lines("start")).as("tasks that have been opened").isEmpty();
        adaptive.cancelAll();
        await()
            .untilAsserted(
                () -> assertThat(adaptive.get("/overview")).contains("\"slots-available\":1"));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam"})
  void aLongChainRuns(String engine, @TempDir Path own) throws Exception {
    Path done = own.resolve("done");
    cluster.landfall("jar", "--engine", engine, jar, Chain.class.getName(), done).result();

    await().atMost(Duration.ofMinutes(4)).until(() -> Files.exists(done));
    cluster.landfall("kill", "chain", "-w", 0).result();
  }

  @Test
  void anotherJobIsNotTakenForATopologyByItsNames(@TempDir Path own) throws Exception {
    cluster
        .flink(
            "run",
            "--detached",
            "--class",
            NativeJob.class.getName(),
            Home.packPrograms(own.resolve("native.jar")))
        .result();
    await().untilAsserted(() -> cluster.jobOf("native"));

    assertThat(cluster.landfall("list").result()).isEqualTo("No topologies running.\n");
  }

  private static Path pack(TopologyFolder topology, String engine, Path own) throws Exception {
    Path job = own.resolve("job.jar");
    Child.landfall(
            own,
            Stream.concat(
                    Stream.of("package", "-o", job),
                    Stream.of(topology.arguments(jar, engine, "topology.workers=2", "shell=true")))
                .toArray())
        .result();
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

  private static void awaitLog(String text) {
    await().until(() -> cluster.log().contains(text));
  }

  static void assertRefused(Child child, String message) throws Exception {
    try (child) {
      child.assertExits(1);
      assertThat(child.err()).contains(message).hasLineCount(1);
    }
  }
}
