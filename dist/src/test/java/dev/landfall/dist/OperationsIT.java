package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.conformance.Launch;
import dev.landfall.conformance.internal.engines.Engines;
import dev.landfall.dist.programs.Greeter;
import dev.landfall.dist.programs.Saturated;
import dev.landfall.internal.health.Health;
import dev.landfall.testflink.internal.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Production with no process of Storm's: DRPC, blobs, secrets, logs, health, the live page and
 * alerts, on one cluster.
 */
@Order(3)
@Tag("full")
@Tag("cluster")
class OperationsIT {
  private static final String SECRET = "s3cr3t-of-the-shop";
  private static final String FLINKS_REPORTER = "flink-metrics-prometheus-2.2.1";

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path folder;

  private static AlertRecorder alerts;
  private static TestCluster cluster;
  private static ServerProcess drpc;
  private static ServerProcess ui;
  private static Path jar;

  @BeforeAll
  static void start() throws Exception {
    alerts = new AlertRecorder();
    var machine = new Machine(List.of("env", "SHOP_KEY=" + SECRET), "127.0.0.1");
    cluster =
        new TestCluster(
            TestCluster.in(
                    folder,
                    List.of(
                        Path.of(System.getenv("FLINK_HOME"), "lib", "*"),
                        Home.outsideJar(FLINKS_REPORTER)))
                .on(List.of(machine, machine))
                .slotsPerTaskManager(3)
                .jvmOptions(TestCluster.SKIP_VERIFICATION)
                .yaml("execution.checkpointing.dir: " + folder.resolve("checkpoints").toUri())
                .yaml(
                    "taskmanager.log.path: "
                        + Files.createDirectory(folder.resolve("logs")).resolve("taskmanager.log"))
                .yaml(alerts.flinkSettings()));
    drpc =
        ServerProcess.drpc(
            cluster.stormYaml(), "supervisor.localizer.update.blob.interval.secs: 1");
    ui = ServerProcess.ui(cluster.landfall("ui", "--port", 0));
    jar = Home.packPrograms(folder.resolve("app.jar"));
  }

  @AfterEach
  void cancelWhatIsLeft() throws Exception {
    cluster.cancelAll();
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable each : new AutoCloseable[] {ui, drpc, cluster, alerts}) {
      if (each != null) {
        each.close();
      }
    }
  }

  @Test
  void aDrpcTopologyWithABlobAndASecretLeavesStormAndItsBrokenBoltIsSeen(@TempDir Path own)
      throws Exception {
    String onStorm = answerOnRealStorm(own);

    cluster
        .landfall(
            "blobstore",
            "create",
            "--file",
            Files.writeString(own.resolve("blob"), "Ahoy"),
            "--acl",
            "o::rwa",
            "greeting")
        .result();
    Path logSettings =
        Files.writeString(
            own.resolve("log.xml"),
            """
        <Configuration>
          <Appenders><File name="own" fileName="%s"><PatternLayout pattern="%%m%%n"/></File></Appenders>
          <Loggers><Logger name="%s" level="info"><AppenderRef ref="own"/></Logger></Loggers>
        </Configuration>
        """
                .formatted(own.resolve("own.log"), Greeter.class.getName()));
    cluster
        .landfall(
            "jar",
            jar,
            Greeter.class.getName(),
            "-c",
            "greeter.folder=" + own,
            "-c",
            "greeter.key=${secret:env:SHOP_KEY}",
            "-c",
            "db.password=literal-in-the-conf",
            "-c",
            "topology.logging.config=" + logSettings)
        .result();

    assertThat(drpc.get("/drpc/greet/Ada")).isEqualTo(onStorm);
    assertThat(own.resolve("own.log")).content().contains("Greeting Ada with *****");
    assertAnUpdatedBlobArrives(own);
    assertLogLevelsChange();
    assertThat(alerts.fired("greeter", own)).isEmpty();

    Files.createFile(own.resolve("broken"));
    var unused = drpc.send("GET", "/drpc/greet/Ada", "");

    await().until(() -> healthOf("greeter") == Health.Condition.CRASHING);
    assertThat(cluster.landfall("list").result())
        .containsPattern("greeter +ACTIVE +\\d+ +[01] .* [1-9]\\d* +CRASHING");
    assertThat(cluster.landfall("get-errors", "greeter").result())
        .contains("refuses *****", "Worker 0 on", "has died")
        .doesNotContain(SECRET);
    String id = assertThePageShowsTheBrokenBolt(own);
    await()
        .pollInterval(Duration.ofSeconds(2))
        .until(
            () ->
                alerts
                    .fired("greeter", own)
                    .containsAll(List.of("LandfallCrashLoop", "LandfallWorkersMissing")));
    assertThat(cluster.logFromStart())
        .containsPattern("ERROR .*\\[greeter worker 0] .*Bolt \"greeter\", task \\d+, failed")
        .doesNotContain("Greeting Ada", SECRET);
    assertThat(workerLog()).contains("refuses *****", "Printing *****").doesNotContain(SECRET);
    assertThat(
            ui.get("/api/v1/topology/" + id)
                + ui.get("/api/v1/topology/" + id + "/component/greeter"))
        .contains("refuses *****")
        .doesNotContain(SECRET, "literal-in-the-conf");
  }

  @Test
  void aMissingSecretFailsTheSubmitByItsName(@TempDir Path own) throws Exception {
    try (Child submit =
        cluster.landfall(
            "jar",
            jar,
            Saturated.class.getName(),
            own,
            "-c",
            "db.password=${secret:env:NOT_ON_THE_WORKER}")) {
      submit.assertExits(1);
      assertThat(submit.err())
          .contains(
              "cannot start",
              "The setting db.password needs the environment variable NOT_ON_THE_WORKER")
          .doesNotContain("\tat ");
    }
    JsonNode listed =
        new ObjectMapper()
            .readTree(cluster.landfall("list", "--format", "json").result())
            .at("/topologies/0");
    assertThat(listed.get("health").asText()).isEqualTo("CRASHING");
    assertThat(listed.get("workers").asInt()).isOne();
  }

  @Test
  void aSaturatedBoltShowsOnBothPagesAndItsFaultsRaiseAlerts() throws Exception {
    Path onFlink = submitSaturated("flink", "failing");
    Path onBeam = submitSaturated("beam", "hanging");

    assertFlinksPageShowsTheBolt("failing");
    assertFlinksPageShowsTheBolt("hanging");
    String id = cluster.nimbus().getTopologySummaryByName("failing").get_id();
    await().until(() -> ui.get("/topology.html?id=" + id).contains("bottleneck: slow"));
    assertAnswersAsStormsRestApi(id);
    try (Child monitor = cluster.landfall("monitor", "failing", "-m", "slow", "-i", 2)) {
      monitor.awaitOut(
          Pattern.compile("failing\tslow\t2\tdefault\t[1-9]\\d{3,}\t[1-9]\\d*\t0\\.\\d+"));
    }
    assertThat(alerts.fired("failing", folder)).isEmpty();
    assertThat(alerts.fired("hanging", folder)).isEmpty();

    Files.createFile(onFlink.resolve("fail"));
    Files.createFile(onBeam.resolve("hang"));

    await()
        .pollInterval(Duration.ofSeconds(3))
        .until(() -> alerts.fired("failing", folder).contains("LandfallFailureRate"));
    await()
        .pollInterval(Duration.ofSeconds(3))
        .until(() -> alerts.fired("hanging", folder).contains("LandfallStall"));
    String hanging = cluster.nimbus().getTopologySummaryByName("hanging").get_id();
    await().until(() -> ui.get("/topology.html?id=" + hanging).contains("bottleneck: sink"));
  }

  @Test
  @Tag("exhaustive")
  void stormStartersBlobTopologyRuns() throws Exception {
    try (Child main =
        cluster.landfall(
            "jar",
            Home.outsideJar("storm-starter-1.2.2"),
            "org.apache.storm.starter.BlobStoreAPIWordCountTopology",
            "blobs",
            "-c",
            "topology.blobstore.map={\"key\":{\"localname\":\"blacklist.txt\",\"uncompress\":false}}")) {
      main.assertExits(0);
    }

    assertThat(folder.resolve("logs/landfall-blobs-worker-0.log"))
        .content()
        .containsPattern("filter:\\d+ emits on default");
    assertThat(cluster.logFromStart()).contains("Has a new version of the blob \"key\"");
  }

  /**
   * There the password is in the conf, and main uploads the blob. Storm's process has ended when
   * this returns.
   */
  private static String answerOnRealStorm(Path own) throws Exception {
    var launch =
        new Launch(
            Home.addFiles(
                Files.copy(jar, own.resolve("on-storm.jar")),
                Home.PATH.resolve("lib/conformance/landfall-conformance-tests.jar")),
            Greeter.class.getName(),
            Files.writeString(own.resolve("storm.yaml"), "greeter.asks: true"),
            List.of("greeter.folder=" + own, "greeter.key=" + SECRET),
            0,
            Files.createDirectory(own.resolve("storm")));
    try (var storm =
        new Child(launch.directory(), Engines.named(Engines.ORACLE).local(launch).command())) {
      storm.awaitOut(Pattern.compile("The answer is .*\n"));
      return TestCluster.find(storm.out(), "The answer is (Ahoy, Ada! .*)");
    }
  }

  private static void assertAnUpdatedBlobArrives(Path own) throws Exception {
    cluster
        .landfall(
            "blobstore",
            "update",
            "-f",
            Files.writeString(own.resolve("blob"), "Hello"),
            "greeting")
        .result();

    await().until(() -> drpc.get("/drpc/greet/directory"), "Hello"::equals);
    await()
        .until(
            () -> drpc.get("/drpc/greet/version"),
            Long.toString(cluster.nimbus().getBlobMeta("greeting").get_version())::equals);
    assertThat(drpc.get("/drpc/greet/store")).isEqualTo("Hello");
    assertThat(cluster.landfall("blobstore", "cat", "greeting").result()).isEqualTo("Hello");
    assertThatThrownBy(() -> cluster.nimbus().deleteBlob("greeting"))
        .hasMessageContaining("in use by the topology \"greeter\"");
  }

  private static void assertLogLevelsChange() throws Exception {
    assertThat(workerLog())
        .containsPattern("INFO \\[greeter-worker-0] \\[greeter-executor.* Greeting Ada")
        .doesNotContain("A detail");

    cluster
        .landfall("set_log_level", "-l", Greeter.class.getName() + "=debug:12", "greeter")
        .result();

    var requests = new AtomicInteger();
    Callable<Boolean> logsDetails =
        () -> {
          String name = "guest" + requests.incrementAndGet() + "x";
          drpc.get("/drpc/greet/" + name);
          return Files.readString(folder.resolve("logs/landfall-greeter-worker-0.log"))
              .contains("A detail of " + name);
        };
    await().until(logsDetails);
    await().until(() -> !logsDetails.call());
  }

  /** Reads it as Flink's UI does. */
  private static String workerLog() throws Exception {
    String logs =
        "/taskmanagers/"
            + TestCluster.find(cluster.get("/taskmanagers"), "\"id\":\"([^\"]+)")
            + "/logs";
    assertThat(cluster.get(logs)).contains("\"landfall-greeter-worker-0.log\"");
    return cluster.get(logs + "/landfall-greeter-worker-0.log");
  }

  private static String assertThePageShowsTheBrokenBolt(Path own) throws Exception {
    try (var browser = new Browser(own)) {
      browser.open(ui.address);
      assertThat(browser.texts(".topologies .health")).containsExactly("crashing");
      browser.open(browser.strings("return all('.topologies a').map(each => each.href)").get(0));
      assertThat(browser.texts(".node.blocker .name")).containsExactly("greeter");
      assertThat(browser.texts(".errors summary"))
          .anyMatch(text -> text.contains("<b>The database</b> refuses *****"));
      assertThat(browser.console()).isEmpty();
    }
    return cluster.nimbus().getTopologySummaryByName("greeter").get_id();
  }

  private static Path submitSaturated(String engine, String name) throws Exception {
    Path own = Files.createDirectory(folder.resolve(name));
    cluster
        .landfall(
            "jar",
            "--engine",
            engine,
            jar,
            Saturated.class.getName(),
            own,
            "-c",
            "topology.workers=" + (engine.equals("flink") ? 2 : 1))
        .result();
    return own;
  }

  /** The bolt emits two tuples for each, which no count of batches would show. */
  private static void assertFlinksPageShowsTheBolt(String topology) throws Exception {
    String job = "/jobs/" + cluster.jobOf(topology);
    await()
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(
            () -> {
              JsonNode slow = vertexOf(job, "slow");
              long in = slow.at("/metrics/read-records").asLong();
              assertThat(in).isGreaterThan(100);
              assertThat(slow.at("/metrics/write-records").asDouble() / (double) in)
                  .isBetween(1.9, 2.1);
              assertThat(largest(job, slow, "busyTimeMsPerSecond")).isGreaterThan(800);
              assertThat(largest(job, vertexOf(job, "sink"), "busyTimeMsPerSecond"))
                  .isLessThan(500);
              assertThat(largest(job, vertexOf(job, "numbers"), "backPressuredTimeMsPerSecond"))
                  .isGreaterThan(800);
            });
  }

  private static JsonNode vertexOf(String job, String component) throws Exception {
    for (JsonNode vertex : new ObjectMapper().readTree(cluster.get(job)).get("vertices")) {
      if (vertex
          .get("name")
          .asText()
          .matches("(Source: )?(.* -> )?" + component + "($|/.*| -> .*)")) {
        return vertex;
      }
    }
    throw new AssertionError("No vertex is " + component + " in " + cluster.get(job));
  }

  private static double largest(String job, JsonNode vertex, String metric) throws Exception {
    return new ObjectMapper()
        .readTree(
            cluster.get(
                job + "/vertices/" + vertex.get("id").asText() + "/subtasks/metrics?get=" + metric))
        .at("/0/max")
        .asDouble(Double.NaN);
  }

  /** The resource lists the fields of Storm's REST document, by call. */
  private static void assertAnswersAsStormsRestApi(String id) throws Exception {
    for (String line : Files.readAllLines(Home.resource("storm-rest-fields.txt"))) {
      String[] parts = line.split(" ", -1);
      if (!line.startsWith("#")) {
        JsonNode answer =
            ui.json("/api/v1/" + parts[0].replace("ID", id)).at(parts[1].replaceFirst("^/$", ""));
        assertThat(answer.fieldNames())
            .toIterable()
            .as(line)
            .contains(Arrays.copyOfRange(parts, 2, parts.length));
      }
    }
    JsonNode summary = ui.json("/api/v1/cluster/summary");
    assertThat(
            Stream.of("supervisors", "topologies", "slotsTotal", "slotsUsed")
                .map(name -> summary.get(name).asInt()))
        .containsExactly(2, 2, 6, 3);
    JsonNode slow = ui.json("/api/v1/topology/" + id + "?window=600").at("/bolts/1");
    assertThat(slow.get("boltId").asText()).isEqualTo("slow");
    assertThat(slow.get("executed").asLong()).isPositive();
    assertThat(Double.parseDouble(slow.get("executeLatency").textValue()))
        .isGreaterThanOrEqualTo(49);
    assertThat(ui.send("GET", "/api/v1/topology/gone-1-2", "").join().statusCode()).isEqualTo(404);
    assertThat(ui.send("GET", "/api/v1/topology/" + id + "?window=7", "").join().statusCode())
        .isEqualTo(400);
    assertThat(ui.send("POST", "/api/v1/topology/" + id + "/kill/0", "").join().statusCode())
        .isEqualTo(405);
  }

  private static Health.Condition healthOf(String name) throws Exception {
    return Health.in(cluster.nimbus().getTopologySummaryByName(name)).condition();
  }
}
