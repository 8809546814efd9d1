package dev.landfall.internal.supervisor;

import static java.util.stream.Collectors.joining;

import dev.landfall.internal.link.Launch;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.WorkerMemory;
import dev.landfall.internal.plan.WorkerOptions;
import dev.landfall.internal.remote.WorkerBundle;
import dev.landfall.internal.secrets.SecretReferences;
import dev.landfall.internal.worker.WorkerFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;

/** The command that starts a worker's JVM in the surroundings that Storm gives it. */
final class WorkerCommand {
  private static final String MAIN = "dev.landfall.internal.workerprocess.WorkerMain";
  private static final String LOG_SETTINGS = "classpath:dev/landfall/internal/workerprocess/";

  /** As in {@code bin/landfall}, which gives the reasons. */
  private static final List<String> LAUNCHER_OPTIONS =
      List.of(
          "--add-opens=java.base/java.lang=ALL-UNNAMED",
          "--add-opens=java.base/java.util=ALL-UNNAMED",
          "--add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED",
          "-Dsun.misc.unsafe.memory.access=allow",
          "--enable-native-access=ALL-UNNAMED",
          "-Dlog4j2.shutdownHookEnabled=false");

  private final Map<String, Object> conf;
  private final String topologyId;
  private final WorkerMemory memory;
  private final int heap;
  private final int executors;
  private final int port;
  private final String logName;
  private final Optional<Path> logFolder;
  private final WorkerBundle bundle;
  private final Launch launch;
  private final WorkerFolder folder;

  WorkerCommand(Plan plan, Machine machine, int port, WorkerBundle bundle, Launch launch) {
    conf = plan.submission().conf();
    topologyId = plan.submission().id();
    memory = WorkerMemory.of(plan);
    heap = memory.heapIn(machine.slotMegabytes());
    executors = plan.executorsIn(launch.worker()).size();
    this.port = port;
    logName = fileNameOf(plan.submission().name()) + "-worker-" + launch.worker();
    logFolder = machine.logs().filter(Files::isWritable);
    this.bundle = bundle;
    this.launch = launch;
    folder = launch.folder();
  }

  ProcessBuilder build() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder()
            .directory(folder.workingDirectory().toFile())
            .redirectErrorStream(true);
    Map<String, String> environment = builder.environment();
    Map<?, ?> own = conf.get(Config.TOPOLOGY_ENVIRONMENT) instanceof Map<?, ?> map ? map : Map.of();
    own.forEach(
        (name, value) ->
            environment.put(
                name.toString(),
                SecretReferences.resolve(Config.TOPOLOGY_ENVIRONMENT, String.valueOf(value))));
    String libraries = libraryPath();
    environment.put("LD_LIBRARY_PATH", path(libraries, own.get("LD_LIBRARY_PATH")));
    environment.put(Launch.ID_VARIABLE, launch.id());

    List<String> users = WorkerOptions.of(conf).stream().map(this::substitute).toList();
    List<String> command = new ArrayList<>(List.of(java()));
    command.addAll(defaults(users, environment));
    properties().forEach((name, value) -> command.add("-D" + name + "=" + value));
    command.addAll(users);
    // As on Storm, the user's options cannot change these.
    command.add("-Djava.library.path=" + environment.get("LD_LIBRARY_PATH"));
    command.add("-Dstorm.conf.file=" + bundle.settings());
    command.add("-Djava.io.tmpdir=" + folder.temp());
    command.addAll(List.of("-cp", classPath(), MAIN));
    command.addAll(launch.arguments());
    return builder.command(command);
  }

  /** Where Storm's default options put a worker's files, by the link {@code artifacts}. */
  Path artifacts() {
    return folder
        .logs()
        .resolve("workers-artifacts")
        .resolve(topologyId)
        .resolve(Integer.toString(port));
  }

  private String java() throws IOException {
    Object chosen = conf.get(WorkerOptions.JAVA);
    Path given = Path.of(chosen != null ? chosen.toString() : System.getProperty("java.home"));
    Path java = Files.isDirectory(given) ? given.resolve("bin/java") : given;
    if (!Files.isExecutable(java)) {
      throw new IOException(
          "There is no Java at %s on this machine. Set %s to a Java home or a java executable that every TaskManager has."
              .formatted(given, WorkerOptions.JAVA));
    }
    return java.toAbsolutePath().toString();
  }

  private List<String> defaults(List<String> users, Map<String, String> environment) {
    // Storm's default has the first option too, by which those for Java 8 do no harm.
    List<String> options =
        new ArrayList<>(List.of("-XX:+IgnoreUnrecognizedVMOptions", "-Xmx" + heap + "m"));
    options.addAll(
        JvmTuning.optionsFor(
            new JvmTuning.Jvm(
                executors,
                Runtime.getRuntime().availableProcessors(),
                heap,
                conf.get(WorkerOptions.JAVA) == null
                    ? OptionalInt.of(Runtime.version().feature())
                    : OptionalInt.empty(),
                users,
                environment)));
    options.addAll(LAUNCHER_OPTIONS);
    return options;
  }

  private Map<String, Object> properties() {
    Map<String, Object> properties = new LinkedHashMap<>();
    properties.put(
        "logging.sensitivity",
        ObjectReader.getString(conf.get(Config.TOPOLOGY_LOGGING_SENSITIVITY), "S3"));
    properties.put("logfile.name", "worker.log");
    properties.put("storm.home", folder.root());
    properties.put("storm.log.dir", folder.logs());
    properties.put(
        "storm.local.dir", ObjectReader.getString(conf.get(Config.STORM_LOCAL_DIR), "storm-local"));
    properties.put("workers.artifacts", folder.logs().resolve("workers-artifacts"));
    properties.put("storm.id", topologyId);
    properties.put("worker.id", launch.id());
    properties.put("worker.port", port);
    properties.put("worker.memory_limit_mb", memory.totalWith(heap));
    List<String> logSettings = new ArrayList<>(List.of(LOG_SETTINGS + "log4j2.properties"));
    logFolder.ifPresent(
        logs -> {
          properties.put("landfall.log.name", logName);
          properties.put(
              "landfall.log.file", logs.toAbsolutePath().resolve("landfall-" + logName + ".log"));
          logSettings.add(LOG_SETTINGS + "log4j2-file.properties");
        });
    logSettings.addAll(ObjectReader.getStrings(conf.get(Config.TOPOLOGY_LOGGING_CONFIG_FILE)));
    // As on Storm. Log4j's default walks the stack for each logger, and Curator gets one for each
    // call.
    properties.put(
        "Log4jContextSelector", "org.apache.logging.log4j.core.selector.BasicContextSelector");
    properties.put("log4j.configurationFile", String.join(",", logSettings));
    return properties;
  }

  /**
   * The name also stands in Log4j's patterns. A hash keeps apart those that have lost characters.
   */
  private static String fileNameOf(String topology) {
    String plain = topology.replaceAll("[^\\w-]", "_");
    return plain.equals(topology) ? plain : plain + "-" + Integer.toHexString(topology.hashCode());
  }

  private String substitute(String option) {
    return option
        .replace("%ID%", Integer.toString(port))
        .replace("%WORKER-PORT%", Integer.toString(port))
        .replace("%WORKER-ID%", launch.id())
        .replace("%TOPOLOGY-ID%", topologyId)
        .replace("%HEAP-MEM%", Integer.toString(heap))
        .replace("%OFF-HEAP-MEM%", Integer.toString(memory.offHeap()))
        .replace("%LIMIT-MEM%", Integer.toString(memory.totalWith(heap)));
  }

  private String libraryPath() {
    String platform =
        System.getProperty("os.name").replaceAll("\\s+", "_") + "-" + System.getProperty("os.arch");
    return path(
        folder.resources().resolve(platform), folder.resources(), conf.get("java.library.path"));
  }

  /** As on Storm, a file of the conf folder hides one of the user's jars. */
  private String classPath() {
    return path(
        conf.get(Config.TOPOLOGY_CLASSPATH_BEGINNING),
        bundle.confFolder(),
        bundle.jars(),
        conf.get(Config.TOPOLOGY_CLASSPATH));
  }

  /** Joins entries and lists of entries. */
  private static String path(@Nullable Object... parts) {
    return Stream.of(parts)
        .filter(Objects::nonNull)
        .flatMap(part -> part instanceof List<?> list ? list.stream() : Stream.of(part))
        .map(String::valueOf)
        .collect(joining(File.pathSeparator));
  }
}
