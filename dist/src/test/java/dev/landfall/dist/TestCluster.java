package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A JobManager and two TaskManagers of the Flink in {@code FLINK_HOME}, each a process. */
final class TestCluster implements AutoCloseable {
  static final List<Path> FLINK = List.of(Path.of(System.getenv("FLINK_HOME"), "lib", "*"));

  static final String SESSION =
      "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint";
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  /** Where a process runs: the start of its command, and its address. */
  record Machine(List<String> prefix, String host) {
    static final Machine HERE = new Machine(List.of(), "127.0.0.1");
  }

  final Path folder;
  final String address;
  final List<Child> taskManagers = new ArrayList<>();
  Child jobManager;
  private final List<Machine> machines;
  private final List<String> entryPoint;

  TestCluster(Path folder, int slots, String moreYaml) throws IOException {
    this(folder, slots, moreYaml, List.of(Machine.HERE, Machine.HERE), List.of(SESSION));
    awaitTaskManagers();
  }

  /** Does not wait. The JobManager runs on the first machine. */
  TestCluster(
      Path parent, int slots, String moreYaml, List<Machine> machines, List<String> entryPoint)
      throws IOException {
    this.machines = machines;
    this.entryPoint = entryPoint;
    folder = Files.createTempDirectory(parent, "cluster");
    String host = machines.get(0).host();
    // Flink 2.0 dials its own blob server as localhost. A namespace has no way out.
    String bindHost = host.equals(Machine.HERE.host()) ? host : "0.0.0.0";
    int port = Home.freePort();
    address = host + ":" + port;
    Files.writeString(
        folder.resolve("log4j2.properties"),
        """
        appender.out.type = Console
        appender.out.name = out
        appender.out.layout.type = PatternLayout
        appender.out.layout.pattern = %d{HH:mm:ss.SSS} %p %c{1} %m%n
        rootLogger = info, out
        """);
    Files.writeString(
        folder.resolve("config.yaml"),
        """
        jobmanager: {bind-host: %5$s, rpc: {address: %s, port: %d}}
        rest: {address: %1$s, bind-address: %1$s, port: %d}
        cluster.registration.error-delay: 500 ms
        heartbeat.interval: 1 s
        pekko.ask.timeout: 30 s
        blob.service.cleanup.interval: 1
        taskmanager: {numberOfTaskSlots: %d, cpu.cores: 1, load-balance.mode: SLOTS}
        taskmanager.memory:
          task: {heap.size: 768m, off-heap.size: 0b}
          framework: {heap.size: 128m, off-heap.size: 128m}
          network: {min: 256m, max: 256m}
          managed.size: 0b
          jvm-metaspace.size: 256m
          jvm-overhead: {min: 192m, max: 192m}
        """
                .formatted(host, Home.freePort(), port, slots, bindHost)
            + moreYaml);
    // Each job's jars are hashed, which only the optimizing compiler makes fast.
    Files.writeString(
        folder.resolve("compiler.json"),
        """
        [{match: "sun/security/provider/*.*", c2: {Exclude: false}},
         {match: "*.*", c2: {Exclude: true}}]
        """);
    jobManager = daemon(machines.get(0), entryPoint);
    for (Machine machine : machines) {
      taskManagers.add(taskManager(machine));
    }
  }

  static TestCluster across(Path parent, List<Machine> machines) throws IOException {
    return new TestCluster(parent, 1, "", machines, List.of(SESSION));
  }

  void awaitTaskManagers() throws IOException {
    for (Child each : taskManagers) {
      each.awaitOut("Successful registration at resource manager");
    }
  }

  /** Starts a command of Landfall's for this cluster. */
  Child landfall(String command, Object... arguments) throws IOException {
    return new Child(
        folder,
        Stream.of(
                machines.get(0).prefix(),
                List.of(Home.LAUNCHER, command, "--cluster", address),
                List.of(arguments))
            .flatMap(List::stream)
            .toList());
  }

  /** Starts Flink's own command line. */
  Child flink(Object... arguments) throws IOException {
    return new Child(folder, Stream.concat(flinkCommand().stream(), Stream.of(arguments)).toList());
  }

  /** Returns what {@code bin/flink} runs, for this cluster. */
  List<Object> flinkCommand() {
    List<Object> command = new ArrayList<>(List.of("env", "FLINK_CONF_DIR=" + folder));
    command.addAll(
        Child.javaCommand(
            folder,
            FLINK,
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

  /** Returns what the living TaskManagers have printed. */
  String log() throws IOException {
    return taskManagers.get(0).out() + taskManagers.get(1).out();
  }

  /** Returns the id of the running job of that name. */
  String jobOf(String name) throws IOException, InterruptedException {
    return find(
        get("/jobs/overview"),
        "\"jid\":\"(\\w+)\",\"name\":\"" + name + "\"[^}]*\"state\":\"RUNNING\"");
  }

  void cancelAll() throws IOException, InterruptedException {
    Matcher alive =
        Pattern.compile("\"id\":\"(\\w+)\",\"status\":\"(INITIALIZING|CREATED|RUNNING|RESTARTING)")
            .matcher(get("/jobs"));
    while (alive.find()) {
      send(request("/jobs/" + alive.group(1)).method("PATCH", HttpRequest.BodyPublishers.noBody()));
    }
    await().untilAsserted(() -> assertThat(get("/overview")).contains("\"jobs-running\":0"));
  }

  static String find(String text, String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    assertThat(matcher.find()).as("%s in %s", pattern, text).isTrue();
    return matcher.group(1);
  }

  /** Kills it with signal 9, and starts another. */
  void killTaskManager(int index) throws IOException {
    taskManagers.get(index).close();
    taskManagers.set(index, taskManager(machines.get(index)));
  }

  /** Kills it with signal 9, and starts another. */
  void killJobManager() throws IOException {
    jobManager.close();
    jobManager = daemon(machines.get(0), entryPoint);
  }

  @Override
  public void close() {
    jobManager.close();
    taskManagers.forEach(Child::close);
  }

  private Child taskManager(Machine machine) throws IOException {
    return daemon(
        machine,
        List.of(
            "org.apache.flink.runtime.taskexecutor.TaskManagerRunner",
            "-Dtaskmanager.host=" + machine.host(),
            "-Dtaskmanager.bind-host=" + machine.host()));
  }

  private Child daemon(Machine machine, List<String> entryPoint) throws IOException {
    List<Object> command = new ArrayList<>(machine.prefix());
    command.addAll(
        Child.javaCommand(
            folder,
            FLINK,
            "-Xmx1g",
            "-XX:TieredStopAtLevel=4",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:CompilerDirectivesFile=compiler.json",
            "-XX:SoftRefLRUPolicyMSPerMB=0",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "-Dlog4j.configurationFile=log4j2.properties"));
    command.addAll(entryPoint);
    command.addAll(List.of("--configDir", folder));
    return new Child(folder, command);
  }
}
