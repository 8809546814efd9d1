package dev.landfall.testflink.internal;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * A JobManager and its TaskManagers, each a process. Closing the cluster kills them and their
 * workers.
 */
public final class StandaloneCluster implements AutoCloseable {
  private static final String SESSION =
      "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint";
  private static final String APPLICATION =
      "org.apache.flink.container.entrypoint.StandaloneApplicationClusterEntryPoint";
  private static final String TASK_MANAGER =
      "org.apache.flink.runtime.taskexecutor.TaskManagerRunner";
  private static final Duration ORPHANS_LIMIT = Duration.ofSeconds(4);

  private final Builder spec;
  private final List<Daemon> taskManagers = new ArrayList<>();
  private final List<Daemon> replaced = new ArrayList<>();
  private Daemon jobManager;

  private StandaloneCluster(Builder spec) throws IOException {
    this.spec = spec;
    writeConfiguration();
    jobManager = startJobManager();
    for (Machine machine : spec.machines) {
      taskManagers.add(startTaskManager(machine));
    }
  }

  /**
   * Describes a cluster that keeps all its files in {@code folder}, which must exist. The
   * JobManager binds the two ports.
   */
  public static Builder in(Path folder, List<Path> classPath, int restPort, int rpcPort) {
    return new Builder(folder, classPath, restPort, rpcPort);
  }

  /** Returns the working directory of the processes, which holds {@code config.yaml}. */
  public Path folder() {
    return spec.folder;
  }

  /** Returns the REST address, as HOST:PORT. */
  public String address() {
    return jobManagerMachine().host() + ":" + spec.restPort;
  }

  public int restPort() {
    return spec.restPort;
  }

  public Machine jobManagerMachine() {
    return spec.machines.get(0);
  }

  public Daemon jobManager() {
    return jobManager;
  }

  public List<Daemon> taskManagers() {
    return List.copyOf(taskManagers);
  }

  /** Returns the JobManager and the TaskManagers. */
  public List<Daemon> daemons() {
    return Stream.concat(Stream.of(jobManager), taskManagers.stream()).toList();
  }

  /** Returns once each TaskManager has registered with a JobManager. */
  public void awaitTaskManagers() throws IOException, InterruptedException {
    for (Daemon taskManager : taskManagers) {
      taskManager.awaitLog("Successful registration at resource manager");
    }
  }

  /** Kills a TaskManager and its workers with signal 9, and starts another on its machine. */
  public void replaceTaskManager(int index) throws IOException {
    taskManagers.get(index).kill();
    startTaskManagerInPlaceOf(index);
  }

  /**
   * Starts a TaskManager that takes the place of another in {@link #taskManagers}. The old one is
   * left as it is, whether running, frozen or dead, until the cluster closes.
   */
  public Daemon startTaskManagerInPlaceOf(int index) throws IOException {
    replaced.add(taskManagers.set(index, startTaskManager(spec.machines.get(index))));
    return taskManagers.get(index);
  }

  /** Kills the JobManager with signal 9, and starts another at its address. */
  public void replaceJobManager() throws IOException {
    jobManager.kill();
    jobManager = startJobManager();
  }

  @Override
  public void close() {
    List<Daemon> all = Stream.concat(daemons().stream(), replaced.stream()).toList();
    all.forEach(Daemon::killAlone);
    // A worker that ends by itself removes the folder of its sockets, which may be outside ours.
    long start = System.nanoTime();
    while (all.stream().anyMatch(Daemon::hasOrphans)
        && System.nanoTime() - start < ORPHANS_LIMIT.toNanos()) {
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
    all.forEach(Daemon::kill);
  }

  private void writeConfiguration() throws IOException {
    String host = jobManagerMachine().host();
    // Flink 2.0 dials its own blob server as localhost. Any other host is in a network namespace,
    // which has no way out.
    String bindHost = host.equals(Machine.LOOPBACK.host()) ? host : "0.0.0.0";
    Files.writeString(
        spec.folder.resolve("config.yaml"),
        """
        jobmanager: {bind-host: %s, rpc: {address: %s, port: %d}}
        rest: {address: %s, bind-address: %s, port: %d}
        cluster.registration.error-delay: 500 ms
        taskmanager: {numberOfTaskSlots: %d, cpu.cores: 1}
        taskmanager.memory:
          task: {heap.size: %dm, off-heap.size: 0b}
          framework: {heap.size: 128m, off-heap.size: 128m}
          network: {min: %dm, max: %<dm}
          managed.size: %dm
          jvm-metaspace.size: 256m
          jvm-overhead: {min: 192m, max: 192m}
        """
                .formatted(
                    bindHost,
                    host,
                    spec.rpcPort,
                    host,
                    host,
                    spec.restPort,
                    spec.slots,
                    spec.heapMegabytes - 128,
                    spec.networkMegabytes,
                    spec.slots * spec.managedMegabytesPerSlot)
            + spec.yaml);
    Files.writeString(
        spec.folder.resolve("log4j2.properties"),
        """
        appender.out.type = Console
        appender.out.name = out
        appender.out.layout.type = PatternLayout
        appender.out.layout.pattern = %%d{HH:mm:ss.SSS} %%p %%c{1} %%m%%n
        rootLogger = %s, out
        logger.registration.name = org.apache.flink.runtime.taskexecutor.TaskExecutor
        logger.registration.level = info
        """
            .formatted(spec.logLevel));
  }

  private Daemon startJobManager() throws IOException {
    return start(
        "jobmanager",
        jobManagerMachine(),
        Stream.concat(spec.jobManagerOptions.stream(), spec.entryPoint.stream()).toList());
  }

  private Daemon startTaskManager(Machine machine) throws IOException {
    return start(
        "taskmanager",
        machine,
        List.of(
            TASK_MANAGER,
            "-Dtaskmanager.host=" + machine.host(),
            "-Dtaskmanager.bind-host=" + machine.host()));
  }

  private Daemon start(String role, Machine machine, List<String> program) throws IOException {
    List<String> command = new ArrayList<>(machine.prefix());
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(spec.jvmOptions);
    command.addAll(
        List.of(
            "-Xmx" + spec.heapMegabytes + "m",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED",
            "-Djava.io.tmpdir=" + spec.folder,
            "-Dlog4j.configurationFile=log4j2.properties",
            "-cp",
            spec.classPath.stream().map(Path::toString).collect(joining(File.pathSeparator))));
    command.addAll(program);
    command.addAll(List.of("--configDir", spec.folder.toString()));
    Path log = Files.createTempFile(spec.folder, role + "-", ".log");
    return new Daemon(
        new ProcessBuilder(command)
            .directory(spec.folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start(),
        log);
  }

  /** By default, a session cluster on loopback with two TaskManagers of one slot each. */
  public static final class Builder {
    private final Path folder;
    private final List<Path> classPath;
    private final int restPort;
    private final int rpcPort;
    private final List<String> jvmOptions = new ArrayList<>();
    private final List<String> jobManagerOptions = new ArrayList<>();
    private final StringBuilder yaml = new StringBuilder();
    private List<Machine> machines = List.of(Machine.LOOPBACK, Machine.LOOPBACK);
    private List<String> entryPoint = List.of(SESSION);
    private int slots = 1;
    private int heapMegabytes = 1024;
    private int networkMegabytes = 64;
    private int managedMegabytesPerSlot = 1280;
    private String logLevel = "info";

    private Builder(Path folder, List<Path> classPath, int restPort, int rpcPort) {
      this.folder = folder.toAbsolutePath();
      this.classPath = classPath;
      this.restPort = restPort;
      this.rpcPort = rpcPort;
    }

    /** Runs a TaskManager on each machine, and the JobManager on the first. */
    public Builder on(List<Machine> machines) {
      this.machines = machines;
      return this;
    }

    /** Runs that many TaskManagers on loopback. */
    public Builder taskManagers(int count) {
      return on(Collections.nCopies(count, Machine.LOOPBACK));
    }

    /** Runs the JobManager in application mode, with these arguments. */
    public Builder application(String... arguments) {
      entryPoint = Stream.concat(Stream.of(APPLICATION), Stream.of(arguments)).toList();
      return this;
    }

    public Builder slotsPerTaskManager(int slots) {
      this.slots = slots;
      return this;
    }

    public Builder heapMegabytes(int megabytes) {
      heapMegabytes = megabytes;
      return this;
    }

    public Builder networkMegabytes(int megabytes) {
      networkMegabytes = megabytes;
      return this;
    }

    /** Sets the memory for each slot's worker. Flink only counts it, and allocates none of it. */
    public Builder managedMegabytesPerSlot(int megabytes) {
      managedMegabytesPerSlot = megabytes;
      return this;
    }

    public Builder logLevel(String level) {
      logLevel = level;
      return this;
    }

    /** Adds lines to {@code config.yaml}. */
    public Builder yaml(String lines) {
      yaml.append(lines).append('\n');
      return this;
    }

    /** Adds options to the JVM of each process. */
    public Builder jvmOptions(String... options) {
      jvmOptions.addAll(List.of(options));
      return this;
    }

    /** Adds options to the JobManager's JVM alone. */
    public Builder jobManagerOptions(String... options) {
      jobManagerOptions.addAll(List.of(options));
      return this;
    }

    /** Starts the processes, and does not wait for them. */
    public StandaloneCluster start() throws IOException {
      return new StandaloneCluster(this);
    }
  }
}
