package dev.landfall.benchmarks.internal.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.testflink.internal.StandaloneCluster;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * The folder and the processes of one run. Closing it kills them, and deletes all but their logs,
 * since jars and data take up to gigabytes.
 */
public final class RunProcesses implements AutoCloseable {
  /** The driver starts in the checkout's root. */
  static final Path CHECKOUT = Path.of("").toAbsolutePath();

  static final Path HOME = CHECKOUT.resolve("dist/target/landfall");
  static final Path JAR = CHECKOUT.resolve("benchmarks/target/workloads.jar");

  /** The part of a run's folder that has no logs, though Kafka's data is named like them. */
  static final String TEMPORARY = "tmp";

  static final int HEAP_MEGABYTES = 2048;
  static final String HEAP = "-Xmx" + HEAP_MEGABYTES + "m";

  /** For the daemons that carry no tuples, so that their compilers leave the cores to the work. */
  static final String DAEMON_COMPILER = "-XX:TieredStopAtLevel=1";

  // Flink's defaults, which are free in the benchmarks' own network namespace.
  private static final int REST_PORT = 8081;
  private static final int RPC_PORT = 6123;

  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  private final Path folder;
  private final Optional<Path> baseline;
  private final List<Process> processes = new ArrayList<>();
  private final List<Process> taskManagerProcesses = new ArrayList<>();
  private String flinkAddress = "";

  /** {@code baseline} is another installation of Landfall, for the systems that run it. */
  public RunProcesses(Path folder, Optional<Path> baseline) throws IOException {
    this.baseline = baseline;
    this.folder = Files.createDirectories(folder);
  }

  public Path path(String name) {
    return folder.resolve(name);
  }

  /** Returns once {@code condition} holds. Throws if a process has failed or two minutes pass. */
  public void await(String what, BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0
          || processes.stream().anyMatch(each -> !each.isAlive() && each.exitValue() != 0)) {
        throw new IllegalStateException(
            "Waited in vain for %s. See the logs in %s.".formatted(what, folder));
      }
      Thread.sleep(10);
    }
  }

  /** Returns an answer of its Flink cluster's REST API. */
  public String askFlink(String path) throws IOException {
    try (InputStream in = URI.create("http://" + flinkAddress + path).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Returns the processor time that its living processes have used: daemons and workers. */
  public Duration cpuTime() {
    return processes.stream()
        .flatMap(each -> Stream.concat(Stream.of(each.toHandle()), each.descendants()))
        .flatMap(each -> each.info().totalCpuDuration().stream())
        .reduce(Duration.ZERO, Duration::plus);
  }

  /** Returns the JVMs that its TaskManagers are, or have started. */
  public List<Long> taskManagersAndWorkers() {
    return taskManagerProcesses.stream()
        .flatMap(each -> Stream.concat(Stream.of(each.toHandle()), each.children()))
        .map(ProcessHandle::pid)
        .toList();
  }

  @Override
  public void close() throws IOException {
    for (Process process : processes) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
    try (Stream<Path> files = Files.walk(folder)) {
      files
          .filter(file -> file.startsWith(path(TEMPORARY)) || !file.toString().endsWith(".log"))
          .sorted(Comparator.reverseOrder())
          .map(Path::toFile)
          .forEach(File::delete);
    }
  }

  Path baseline() {
    return baseline.orElseThrow();
  }

  void awaitPort(int port) throws InterruptedException {
    await(
        "port " + port,
        () -> {
          try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
          } catch (IOException notYet) {
            return false;
          }
        });
  }

  /** Starts a JobManager and TaskManagers of that many slots each, and returns the REST address. */
  String startFlinkCluster(int taskManagers, int slots) throws IOException, InterruptedException {
    Path lib =
        CHECKOUT.resolve(
            "tools/test-flink/target/" + System.getProperty("flink.version") + "/lib/*");
    StandaloneCluster cluster =
        StandaloneCluster.in(
                Files.createDirectories(path("flink")), List.of(lib), REST_PORT, RPC_PORT)
            .taskManagers(taskManagers)
            .slotsPerTaskManager(slots)
            .heapMegabytes(HEAP_MEGABYTES)
            // A worker's heap is four fifths of this.
            .managedMegabytesPerSlot(HEAP_MEGABYTES * 5 / 4)
            .networkMegabytes(128)
            .jobManagerOptions(DAEMON_COMPILER)
            .logLevel("error")
            .yaml("execution.checkpointing.dir: " + path("checkpoints").toUri())
            .yaml("web: {checkpoints.history: 1000, refresh-interval: 100 ms}")
            .start();
    cluster.daemons().forEach(daemon -> processes.add(daemon.process()));
    cluster.taskManagers().forEach(daemon -> taskManagerProcesses.add(daemon.process()));
    cluster.awaitTaskManagers();
    flinkAddress = cluster.address();
    return flinkAddress;
  }

  void java(String log, List<?> options, List<?> program) throws IOException {
    List<Object> java =
        List.of(Path.of(System.getProperty("java.home"), "bin", "java"), temporaryFolder());
    start(log, Stream.of(java, options, program).flatMap(List::stream).toList());
  }

  /** Runs a JVM to its end, which must be a good one. */
  void runJava(String log, List<?> options, List<?> program)
      throws IOException, InterruptedException {
    java(log, options, program);
    Process started = processes.get(processes.size() - 1);
    await(log, () -> !started.isAlive() && started.exitValue() == 0);
  }

  void landfall(Path home, List<?> options, List<?> program) throws IOException {
    List<Path> launcher = List.of(home.resolve("bin/landfall"));
    start("landfall", Stream.of(launcher, options, program).flatMap(List::stream).toList());
  }

  void start(String log, List<?> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command.stream().map(String::valueOf).toList())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(path(log + ".log").toFile());
    builder.environment().put("HOME", folder.toString()); // So no storm.yaml of the user's counts.
    builder
        .environment()
        .merge(
            "STORM_JAR_JVM_OPTS",
            HEAP + " '" + temporaryFolder() + "'",
            (users, own) -> own + " " + users);
    processes.add(builder.start());
  }

  private String temporaryFolder() throws IOException {
    return "-Djava.io.tmpdir=" + Files.createDirectories(path(TEMPORARY));
  }
}
