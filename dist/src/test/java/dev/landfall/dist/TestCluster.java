package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.cli.internal.boot.LibraryLoader;
import dev.landfall.conformance.internal.harness.Ports;
import dev.landfall.internal.remote.RemoteCluster;
import dev.landfall.testflink.internal.Daemon;
import dev.landfall.testflink.internal.StandaloneCluster;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.thrift.TException;

/**
 * A {@link StandaloneCluster} of the Flink in {@code FLINK_HOME}, and the clients that a test uses
 * on it: Landfall's launcher, Flink's command line, the REST API, and a Nimbus in the test's JVM.
 */
final class TestCluster implements AutoCloseable {
  /**
   * Makes each job start sooner. The cluster of {@link ClusterCommandsIT} goes without it, so that
   * a job's classes are verified there.
   */
  static final String SKIP_VERIFICATION = "-XX:-BytecodeVerificationRemote";

  /** A value for {@code worker.childopts} with which a worker takes less time to start. */
  static final String QUICK_WORKER =
      "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions "
          + SKIP_VERIFICATION
          + " "
          + Home.SMALL_YOUNG_HEAP;

  /** Spouts that have nothing to emit would otherwise take much of the machine between them. */
  private static final String QUICK_SETTINGS =
      """
      worker.childopts: '%s'
      topology.spout.wait.progressive.level3.sleep.millis: 10
      """
          .formatted(QUICK_WORKER);

  private static final Path FLINK_LIB = Path.of(System.getenv("FLINK_HOME"), "lib");
  private static final List<Path> FLINK = List.of(FLINK_LIB.resolve("*"));
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static RemoteCluster client;

  final StandaloneCluster processes;
  final Path folder;
  final String address;
  private RemoteCluster.Client nimbus;

  /** Starts a session cluster of two TaskManagers with {@code slots} each, and waits for them. */
  TestCluster(Path parent, int slots, String yaml) throws IOException, InterruptedException {
    this(in(parent).slotsPerTaskManager(slots).networkMegabytes(256).yaml(yaml));
  }

  /** Starts the cluster, and waits for its TaskManagers. */
  TestCluster(StandaloneCluster.Builder builder) throws IOException, InterruptedException {
    processes = builder.start();
    folder = processes.folder();
    address = processes.address();
    try {
      Files.createDirectories(stormYaml().getParent());
      Files.writeString(stormYaml(), QUICK_SETTINGS);
      processes.awaitTaskManagers();
    } catch (IOException | IllegalStateException | InterruptedException e) {
      processes.close();
      throw e;
    }
  }

  /** Describes a cluster that starts its jobs, and notices faults, soon. */
  static StandaloneCluster.Builder in(Path parent) throws IOException {
    return in(parent, FLINK);
  }

  static StandaloneCluster.Builder in(Path parent, List<Path> classPath) throws IOException {
    return withoutTimeouts(parent, classPath).yaml("pekko.ask.timeout: 30 s");
  }

  /** The same, for a test that waits until Flink gives up on a call or on a silent daemon. */
  static StandaloneCluster.Builder in(Path parent, Duration askTimeout, Duration heartbeatTimeout)
      throws IOException {
    return withoutTimeouts(parent, FLINK)
        .yaml("pekko.ask.timeout: %d s".formatted(askTimeout.toSeconds()))
        .yaml("heartbeat.timeout: %d s".formatted(heartbeatTimeout.toSeconds()));
  }

  private static StandaloneCluster.Builder withoutTimeouts(Path parent, List<Path> classPath)
      throws IOException {
    Path folder = Files.createTempDirectory(parent, "cluster");
    // Each job's jars are hashed, which only the optimizing compiler makes fast.
    Files.writeString(
        folder.resolve("compiler.json"),
        """
        [{match: "sun/security/provider/*.*", c2: {Exclude: false}},
         {match: "*.*", c2: {Exclude: true}}]
        """);
    return StandaloneCluster.in(folder, classPath, Ports.free(), Ports.free())
        .networkMegabytes(128)
        .jvmOptions(
            classPath.containsAll(FLINK) ? DaemonClassArchive.options(FLINK) : new String[0])
        .jvmOptions(
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:CompilerDirectivesFile=compiler.json",
            "-XX:+UseSerialGC",
            // An idle daemon's two actor systems would each wake a hundred times a second.
            "-Dpekko.scheduler.tick-duration=100ms",
            // With less, loading a job's classes causes one full collection after another.
            "-XX:MetaspaceSize=256m",
            "-Xms512m")
        .yaml(
            """
            heartbeat.interval: 1 s
            blob.service.cleanup.interval: 1
            web.refresh-interval: 500 ms
            metrics.fetcher.update-interval: 500 ms
            taskmanager.load-balance.mode: SLOTS
            """);
  }

  /**
   * Returns the submitter's conf for {@link #landfall}, which has {@link #QUICK_SETTINGS}. Delete
   * the file to test the default options, or to have {@code STORM_CONF_DIR} count.
   */
  Path stormYaml() {
    return folder.resolve(".storm/storm.yaml");
  }

  /** Starts a command of Landfall's for this cluster. */
  Child landfall(String command, Object... arguments) throws IOException {
    return landfall(List.of(), command, arguments);
  }

  /** The same, with more environment variables, each as NAME=VALUE. */
  Child landfall(List<String> environment, String command, Object... arguments) throws IOException {
    return new Child(
        folder,
        Stream.of(
                processes.jobManagerMachine().prefix(),
                List.of("env"),
                environment,
                List.of(Home.LAUNCHER, command, "--cluster", address),
                List.of(arguments))
            .flatMap(List::stream)
            .toList());
  }

  /** Submits the {@code Numbers} topology, with two workers, and returns once its tuples flow. */
  TopologyFolder submitNumbers(Path jar, String engine, String... settings) throws Exception {
    TopologyFolder topology = TopologyFolder.in(folder.getParent());
    String[] all =
        Stream.concat(Stream.of("topology.workers=2"), Stream.of(settings)).toArray(String[]::new);
    landfall("jar", topology.arguments(jar, engine, all)).result();
    topology.awaitFlow();
    return topology;
  }

  /** Returns the client that Landfall's commands use, without the cost of a JVM for each call. */
  RemoteCluster.Client nimbus() throws IOException {
    if (nimbus == null) {
      nimbus = client().connect(address, Map.of(), (submission, javaRelease) -> List.of());
    }
    return nimbus;
  }

  /** Kills a topology without a wait, and returns when its job has ended. */
  void kill(String name) throws IOException, TException {
    var options = new KillOptions();
    options.set_wait_secs(0);
    nimbus().killTopologyWithOpts(name, options);
    await().until(() -> nimbus().isTopologyNameAllowed(name));
  }

  /** Returns the latest error of each component that has had one. */
  Map<String, String> errorsOf(String name) throws IOException, TException {
    Map<String, String> latest = new HashMap<>();
    nimbus()
        .getTopologyInfoByName(name)
        .get_errors()
        .forEach(
            (component, errors) ->
                errors.stream()
                    .limit(1)
                    .forEach(error -> latest.put(component, error.get_error())));
    return latest;
  }

  /** Starts Flink's own command line. */
  Child flink(Object... arguments) throws IOException {
    return new Child(folder, Stream.concat(flinkCommand().stream(), Stream.of(arguments)).toList());
  }

  /** Returns what {@code bin/flink} runs, for this cluster. */
  List<Object> flinkCommand() {
    return flinkCommand(FLINK);
  }

  List<Object> flinkCommand(List<Path> classPath) {
    List<Object> command = new ArrayList<>(List.of("env", "FLINK_CONF_DIR=" + folder));
    command.addAll(
        Child.javaCommand(
            folder,
            classPath,
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "org.apache.flink.client.cli.CliFrontend"));
    return command;
  }

  String get(String path) throws IOException, InterruptedException {
    return send(request(path));
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://" + address + path));
  }

  String send(HttpRequest.Builder request) throws IOException, InterruptedException {
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()).body();
  }

  /** Returns all that the living TaskManagers have printed. */
  String logFromStart() throws IOException {
    var log = new StringBuilder();
    for (Daemon taskManager : processes.taskManagers()) {
      log.append(taskManager.log());
    }
    return log.toString();
  }

  /** Returns a reader of what the living TaskManagers print after this call. */
  Callable<String> logFromNow() throws IOException {
    Map<Daemon, Integer> skipped = new HashMap<>();
    for (Daemon taskManager : processes.taskManagers()) {
      skipped.put(taskManager, taskManager.log().length());
    }
    return () -> {
      var log = new StringBuilder();
      for (Daemon taskManager : processes.taskManagers()) {
        log.append(taskManager.log().substring(skipped.getOrDefault(taskManager, 0)));
      }
      return log.toString();
    };
  }

  /** Returns the id of the running job of that name. */
  String jobOf(String name) throws IOException, InterruptedException {
    return find(
        get("/jobs/overview"),
        "\"jid\":\"(\\w+)\",\"name\":\"" + name + "\"[^}]*\"state\":\"RUNNING\"");
  }

  /** Waits until Flink runs every subtask of the job of that name. */
  void awaitAllTasksOf(String name) {
    Faults.awaitRecovery("all subtasks of " + name)
        .pollInterval(Duration.ofMillis(500))
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              String tasks =
                  find(
                      get("/jobs/overview"),
                      "\"name\":\"" + name + "\"[^}]*\"state\":\"RUNNING\"([^}]*)");
              // Beam's start signal has one split, and its source's other subtasks finish.
              assertThat(
                      Integer.parseInt(find(tasks, "\"running\":(\\d+)"))
                          + Integer.parseInt(find(tasks, "\"finished\":(\\d+)")))
                  .isEqualTo(Integer.parseInt(find(tasks, "\"total\":(\\d+)")));
            });
  }

  /** Asserts that no subtask of the job with that id has ever failed. */
  void assertHasNotRestarted(String job) throws IOException, InterruptedException {
    assertThat(get("/jobs/" + job + "/exceptions")).contains("\"entries\":[]");
  }

  /** Returns the place of the worker's TaskManager among the cluster's. */
  int indexOfTaskManager(WorkerProcess worker) {
    List<Daemon> all = processes.taskManagers();
    return all.indexOf(all.stream().filter(worker::isOn).findFirst().orElseThrow());
  }

  /** Cancels every job, and returns when all slots are free. */
  void cancelAll() throws IOException, InterruptedException {
    Matcher alive =
        Pattern.compile("\"id\":\"(\\w+)\",\"status\":\"(INITIALIZING|CREATED|RUNNING|RESTARTING)")
            .matcher(get("/jobs"));
    while (alive.find()) {
      send(request("/jobs/" + alive.group(1)).method("PATCH", HttpRequest.BodyPublishers.noBody()));
    }
    await()
        .untilAsserted(
            () ->
                assertThat(get("/overview"))
                    .contains("\"jobs-running\":0")
                    .containsPattern("\"slots-total\":(\\d+),\"slots-available\":\\1,"));
  }

  /** Returns the first group of a pattern that must be in the text. */
  static String find(String text, String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    assertThat(matcher.find()).as("%s in %s", pattern, text).isTrue();
    return matcher.group(1);
  }

  @Override
  public void close() {
    processes.close();
  }

  /** Loads the client as the launcher does, so that it has the cluster's version of Flink. */
  private static synchronized RemoteCluster client() throws IOException {
    if (client == null) {
      List<Path> jars = new ArrayList<>(Home.lib("cluster"));
      try (Stream<Path> flink = Files.list(FLINK_LIB)) {
        flink.forEach(jars::add);
      }
      client =
          ServiceLoader.load(RemoteCluster.class, LibraryLoader.of("cluster", jars))
              .findFirst()
              .orElseThrow();
    }
    return client;
  }
}
