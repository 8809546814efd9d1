package dev.landfall.dist;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.dist.programs.WorkerProbe;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A worker on a cluster is what it is on Storm: a JVM of its own, with Storm's surroundings and
 * settings. The topologies of {@link Deployment} run side by side on one cluster, for all tests.
 */
@Order(3)
@Tag("full")
@Tag("cluster")
class WorkerProcessIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String MAIN = WorkerProbe.class.getName();
  private static final String WORKER_JAVA = "landfall.worker.java";
  private static final int SLOT_MEGABYTES = 1000;
  private static final Duration LIMIT = Duration.ofMinutes(5);

  /** A topology of {@link WorkerProbe}, with the heap that its settings must give each worker. */
  enum Deployment {
    /** Has no settings, so its heap is four fifths of the slot. */
    DEFAULTS(1, 800),
    TUNED(2, 320),
    ON_BEAM(3, 256),
    /** Has 12 executors of 40 MB. */
    PACKAGED(1, 480),
    PACKAGED_ON_BEAM(2, 384);

    final int workers;
    final int heapMegabytes;

    Deployment(int workers, int heapMegabytes) {
      this.workers = workers;
      this.heapMegabytes = heapMegabytes;
    }

    TopologyFolder topology() {
      return new TopologyFolder(folder.resolve(name()));
    }

    /** Returns what each start of the worker hook has found. */
    List<JsonNode> workers() throws IOException {
      List<JsonNode> found = records("worker");
      assertThat(found).as("the workers of %s", this).hasSize(workers);
      return found;
    }

    List<JsonNode> records(String kind) throws IOException {
      List<JsonNode> records = new ArrayList<>();
      for (String line : topology().lines(kind)) {
        records.add(JSON.readTree(line));
      }
      return records;
    }

    /** Writes the topology's conf, and returns its folder. */
    Path with(Map<String, Object> conf) throws IOException {
      return folderWith(name(), Utils.merge(conf, Map.of(Config.TOPOLOGY_WORKERS, workers)));
    }
  }

  @TempDir static Path folder;
  private static TestCluster cluster;
  private static Callable<String> taskManagersLog;
  private static Path jar;
  private static String submitOutput;

  /** Stands where {@code nimbus.seeds} points, which during a migration is Storm's Nimbus. */
  private static ServerSocketChannel seed;

  @BeforeAll
  static void deploy() throws Exception {
    seed =
        ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    seed.configureBlocking(false);
    cluster =
        new TestCluster(
            TestCluster.in(folder)
                .slotsPerTaskManager(6)
                .managedMegabytesPerSlot(SLOT_MEGABYTES)
                // A worker with all twelve executors is then wide, on any machine.
                .jvmOptions(TestCluster.SKIP_VERIFICATION, "-XX:ActiveProcessorCount=1"));
    taskManagersLog = cluster.logFromNow();
    writeConfFolder();
    jar = packJar();

    submitOnFlink();
    cluster
        .landfall(
            "jar",
            "--engine",
            "beam",
            "-c",
            "worker.childopts=" + TestCluster.QUICK_WORKER + " -Dof.cluster=%WORKER-PORT%",
            "-c",
            "worker.gc.childopts=-XX:MaxGCPauseMillis=123",
            jar,
            MAIN,
            Deployment.ON_BEAM.with(Map.of(Config.WORKER_HEAP_MEMORY_MB, 256)))
        .result();
    runPackaged(
        "flink",
        Deployment.PACKAGED.with(
            Map.of(
                Config.TOPOLOGY_WORKER_CHILDOPTS,
                TestCluster.QUICK_WORKER,
                Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB,
                40,
                Config.TOPOLOGY_ACKER_RESOURCES_ONHEAP_MEMORY_MB,
                0,
                WORKER_JAVA,
                Java25IT.findJdk().resolve("bin/java").toString())));
    runPackaged(
        "beam",
        Deployment.PACKAGED_ON_BEAM.with(
            Map.of(
                Config.TOPOLOGY_WORKER_CHILDOPTS,
                TestCluster.QUICK_WORKER,
                Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB,
                384,
                Config.TOPOLOGY_ENVIRONMENT,
                Map.of("APP_REGION", "south"))));
    for (Deployment each : Deployment.values()) {
      await(each + " has an outcome for each tuple")
          .atMost(LIMIT)
          .until(() -> each.topology().lines("outcome").size() >= WorkerProbe.TUPLES);
    }
  }

  @AfterAll
  static void stop() throws IOException {
    if (cluster != null) {
      cluster.close();
    }
    seed.close();
  }

  private static void writeConfFolder() throws IOException {
    Files.writeString(
        cluster.stormYaml(),
        """
        site.name: harbour
        nimbus.seeds: [127.0.0.1]
        nimbus.thrift.port: %d
        storm.topology.classpath.beginning.enabled: true
        """
            .formatted(seed.socket().getLocalPort()));
    Files.writeString(cluster.stormYaml().resolveSibling("site.txt"), "conf folder");
  }

  private static Path packJar() throws IOException {
    Path packed = Home.packPrograms(folder.resolve("app.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(packed)) {
      Path resources = Files.createDirectory(zip.getPath("resources"));
      Files.writeString(resources.resolve("words.txt"), "tide");
      Files.writeString(zip.getPath("site.txt"), "hidden by the conf folder");
      // Any library will do, and this one of the JDK's has no code.
      Files.copy(
          Path.of(System.getProperty("java.home"), "lib", System.mapLibraryName("syslookup")),
          resources.resolve(System.mapLibraryName("probe")));
      Files.writeString(
          Files.createDirectories(zip.getPath("META-INF/services")).resolve("java.sql.Driver"),
          "dev.landfall.dist.programs.Surroundings$EmptyDriver\n");
      Files.writeString(zip.getPath("first.txt"), "jar");
      Files.writeString(zip.getPath("last.txt"), "jar");
    }
    return packed;
  }

  private static void submitOnFlink() throws Exception {
    Path beginning = Files.createDirectory(folder.resolve("beginning"));
    Path end = Files.createDirectory(folder.resolve("end"));
    Files.writeString(beginning.resolve("first.txt"), "beginning");
    Files.writeString(end.resolve("last.txt"), "end");
    Files.writeString(end.resolve("added.txt"), "end");
    Map<String, Object> tuned =
        Map.of(
            Config.TOPOLOGY_WORKER_CHILDOPTS,
            List.of(
                "-Xmx320m",
                "-XX:TieredStopAtLevel=1",
                "-Dsubstituted=%ID% %WORKER-PORT% %WORKER-ID% %TOPOLOGY-ID% %HEAP-MEM%"),
            Config.WORKER_GC_CHILDOPTS,
            "-XX:+UseSerialGC",
            Config.TOPOLOGY_WORKER_GC_CHILDOPTS,
            "-XX:+UseG1GC",
            Config.TOPOLOGY_ENVIRONMENT,
            Map.of("APP_REGION", "north"),
            Config.TOPOLOGY_CLASSPATH_BEGINNING,
            beginning.toString(),
            Config.TOPOLOGY_CLASSPATH,
            List.of(end.toString()),
            "java.library.path",
            end.toString());
    try (Child submit =
        cluster.landfall(
            "jar",
            jar,
            MAIN,
            Deployment.DEFAULTS.with(Map.of()),
            Deployment.TUNED.with(tuned),
            folderWith("no-java", Map.of(WORKER_JAVA, folder.resolve("missing-jdk").toString())))) {
      submit.assertExits(1);
      submitOutput = submit.err();
      assertThat(submitOutput)
          .containsOnlyOnce("cannot start")
          .contains("\"no-java\" cannot start");
    }
  }

  private static void runPackaged(String engine, Path topology) throws Exception {
    Path job = folder.resolve(engine + "-job.jar");
    Child.landfall(cluster.folder, "package", "--engine", engine, "-o", job, jar, MAIN, topology)
        .result();
    cluster.flink("run", "--detached", job).result();
  }

  private static Path folderWith(String name, Map<String, Object> conf) throws IOException {
    Path own = Files.createDirectory(folder.resolve(name));
    JSON.writeValue(own.resolve("conf.json").toFile(), conf);
    return own;
  }

  @ParameterizedTest
  @EnumSource
  void eachWorkerIsOneChildOfATaskManagerWithTheTasksThatItsContextNames(Deployment deployment)
      throws Exception {
    List<JsonNode> workers = deployment.workers();
    List<JsonNode> tasks = deployment.records("task");
    Map<Long, List<Integer>> tasksByProcess =
        tasks.stream()
            .collect(
                groupingBy(
                    task -> task.get("pid").asLong(),
                    mapping(task -> task.get("id").asInt(), toList())));

    assertThat(tasks).hasSize(WorkerProbe.TASKS);
    assertThat(tasksByProcess.keySet())
        .containsExactlyInAnyOrderElementsOf(numbers(workers, "pid"));
    assertThat(numbers(workers, "parent"))
        .isSubsetOf(
            cluster.processes.taskManagers().stream().map(each -> each.process().pid()).toList());
    for (JsonNode task : tasks) {
      // The ackers, one for each worker, have the lowest ids.
      assertThat(
              task.get("workerTasks")
                  .valueStream()
                  .map(JsonNode::asInt)
                  .filter(id -> id > deployment.workers))
          .containsExactlyInAnyOrderElementsOf(tasksByProcess.get(task.get("pid").asLong()));
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyTaskFindsInAStaticThatItsWorkersHookHasStartedOnce(Deployment deployment)
      throws Exception {
    assertThat(numbers(deployment.records("task"), "hookStarts"))
        .hasSize(WorkerProbe.TASKS)
        .containsOnly(1L);
  }

  @ParameterizedTest
  @EnumSource
  void localOrShuffleKeepsATransientFieldThatOnlyTheWayToAnotherWorkerLoses(Deployment deployment)
      throws Exception {
    TopologyFolder topology = deployment.topology();

    assertThat(topology.lines("near")).hasSize(WorkerProbe.TUPLES).containsOnly("kept");
    assertThat(topology.lines("keyed"))
        .hasSize(WorkerProbe.TUPLES)
        .hasSameElementsAs(deployment.workers == 1 ? List.of("kept") : List.of("kept", "lost"));
    assertThat(topology.lines("last")).hasSize(2 * WorkerProbe.TUPLES);
    assertThat(topology.lines("outcome")).hasSize(WorkerProbe.TUPLES).containsOnly("ack");
  }

  @ParameterizedTest
  @EnumSource
  void largeTuplesArriveWholeByEachGrouping(Deployment deployment) throws Exception {
    // "near" and "keyed" get each tuple once, "every" and "last" twice.
    assertThat(deployment.topology().lines("content"))
        .hasSize(6 * WorkerProbe.TUPLES)
        .containsOnly("whole");
  }

  @ParameterizedTest
  @EnumSource
  void aWorkerHasStormsFilesAndClassPath(Deployment deployment) throws Exception {
    for (JsonNode worker : deployment.workers()) {
      assertThat(worker.get("relativeFile").asText()).isEqualTo("tide");
      assertThat(worker.get("library").asText()).isEqualTo("loaded");
      assertThat(worker.get("site.txt").asText()).isEqualTo("conf folder");
      assertThat(worker.get("clusterSetting").asText()).isEqualTo("harbour");
      assertThat(worker.get("driver").asText()).endsWith("EmptyDriver");
      assertThat(worker.get("engineClasses")).isEmpty();
      assertThat(Path.of(worker.get("temporaryFile").asText()))
          .hasParent(Path.of(property(worker, "java.io.tmpdir")));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWorkerHasStormsSystemProperties(Deployment deployment) throws Exception {
    String id = cluster.nimbus().getTopologySummaryByName(deployment.name()).get_id();

    for (JsonNode worker : deployment.workers()) {
      assertThat(property(worker, "storm.id")).isEqualTo(id);
      assertThat(property(worker, "worker.port")).isEqualTo(worker.get("port").asText());
      assertThat(property(worker, "logging.sensitivity")).isEqualTo("S3");
      assertThat(property(worker, "Log4jContextSelector")).endsWith(".BasicContextSelector");
      for (String name :
          List.of(
              "worker.id", "storm.home", "storm.log.dir", "workers.artifacts", "storm.local.dir")) {
        assertThat(property(worker, name)).as(name).isNotBlank();
      }
    }
  }

  @Test
  void noTwoWorkersOfAMachineShareAPortAnIdOrAFolder() throws Exception {
    List<JsonNode> all = new ArrayList<>();
    for (Deployment deployment : Deployment.values()) {
      all.addAll(deployment.workers());
    }

    for (String name : List.of("worker.port", "worker.id", "user.dir", "java.io.tmpdir")) {
      assertThat(all).extracting(worker -> property(worker, name)).as(name).doesNotHaveDuplicates();
    }
    assertThat(numbers(all, "port")).allMatch(port -> port >= 6700);
  }

  @ParameterizedTest
  @EnumSource
  void aWorkersLogReachesItsTaskManagersThroughSlf4j2(Deployment deployment) throws Exception {
    for (JsonNode worker : deployment.workers()) {
      assertThat(worker.get("log").asText()).isEqualTo("logged");
      await()
          .untilAsserted(
              () ->
                  assertThat(taskManagersLog.call())
                      .containsPattern(
                          "\\[%s worker \\d] .*Process %s logs fluently"
                              .formatted(deployment, worker.get("pid"))));
    }
  }

  @Test
  void aTopologysOptionsAreSubstitutedAndItsCollectorWins() throws Exception {
    for (JsonNode worker : Deployment.TUNED.workers()) {
      assertThat(property(worker, "substituted"))
          .isEqualTo(
              "%s %<s %s %s 320"
                  .formatted(
                      worker.get("port"),
                      property(worker, "worker.id"),
                      property(worker, "storm.id")));
      assertThat(texts(worker.get("collectors")))
          .isNotEmpty()
          .allMatch(name -> name.startsWith("G1"));
    }
  }

  @Test
  void theClustersOptionsApplyWhereATopologyHasNone() throws Exception {
    for (JsonNode worker : Deployment.ON_BEAM.workers()) {
      assertThat(property(worker, "of.cluster")).isEqualTo(worker.get("port").asText());
      assertThat(texts(worker.get("options"))).contains("-XX:MaxGCPauseMillis=123");
    }
  }

  @Test
  void aTopologysEnvironmentAndPathsAreItsOwn() throws Exception {
    for (JsonNode worker : Deployment.TUNED.workers()) {
      assertThat(worker.get("region").asText()).isEqualTo("north");
      assertThat(worker.get("first.txt").asText()).isEqualTo("beginning");
      assertThat(worker.get("last.txt").asText()).isEqualTo("jar");
      assertThat(worker.get("added.txt").asText()).isEqualTo("end");
      assertThat(property(worker, "java.library.path")).endsWith(":" + folder.resolve("end"));
    }
    for (JsonNode worker : Deployment.PACKAGED_ON_BEAM.workers()) {
      assertThat(worker.get("region").asText()).isEqualTo("south");
    }
    JsonNode plain = Deployment.DEFAULTS.workers().get(0);
    assertThat(plain.get("region").isNull()).isTrue();
    assertThat(plain.get("properties").has("substituted")).isFalse();
    assertThat(plain.get("first.txt").asText()).isEqualTo("jar");
    assertThat(plain.get("added.txt").asText()).isEqualTo("absent");
  }

  @Test
  void aWorkerWithFewExecutorsHasTheJvmsOwnCompileThresholds() throws Exception {
    for (JsonNode worker : Deployment.TUNED.workers()) {
      assertThat(texts(worker.get("options"))).noneMatch(option -> option.startsWith("-XX:Tier4"));
    }
  }

  @Test
  void byDefaultAWideWorkerHasTheLaunchersTunedOptions(@TempDir Path jdk) throws Exception {
    Path java = Files.createDirectory(jdk.resolve("bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\nprintf '%s\\n' \"$@\"\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();
    String launchers =
        new Child(
                jdk,
                List.of(
                    "env",
                    "-u",
                    "STORM_JAR_JVM_OPTS",
                    "JAVA_HOME=" + jdk,
                    Home.LAUNCHER,
                    "version"))
            .result();
    String tuning =
        "-XX:(Tier|\\+Use).*|--add-opens=.*|--enable-native-access=.*|-Dsun\\.misc\\..*";

    assertThat(texts(Deployment.DEFAULTS.workers().get(0).get("options")))
        .contains("-XX:+UseParallelGC", "-XX:+IgnoreUnrecognizedVMOptions")
        .filteredOn(option -> option.matches(tuning))
        .containsExactlyInAnyOrderElementsOf(
            launchers.lines().filter(option -> option.matches(tuning)).toList());
  }

  @ParameterizedTest
  @EnumSource
  void theHeapIsWhatTheTopologyAsksForOrElseWhatFitsTheSlot(Deployment deployment)
      throws Exception {
    assertThat(numbers(deployment.workers(), "heapMegabytes"))
        .containsOnly((long) deployment.heapMegabytes);
  }

  @Test
  void aSubmitSaysHowMuchMemoryEachSlotNeeds() {
    assertThat(submitOutput)
        .containsPattern(
            "\"DEFAULTS\" .* in 1 of the cluster's slots, .*at least 256 MB of managed memory")
        .containsPattern(
            "\"TUNED\" .* in 2 of the cluster's slots, each with at least 448 MB of managed memory");
  }

  @Test
  void aTopologyThatOutgrowsTheSlotsIsRefusedWithFlinksSetting() throws Exception {
    Path large = folderWith("large", Map.of(Config.TOPOLOGY_WORKER_CHILDOPTS, "-Xmx1g"));

    try (Child submit = cluster.landfall("jar", jar, MAIN, large)) {
      submit.assertExits(1);
      assertThat(submit.err())
          .containsPattern("1,?280 MB")
          .contains("taskmanager.memory.managed.size")
          .hasLineCount(1);
    }
    assertThat(cluster.nimbus().isTopologyNameAllowed("large")).isTrue();
  }

  @Test
  void aSettingChoosesTheWorkersJava() throws Exception {
    assertThat(numbers(Deployment.PACKAGED.workers(), "java")).containsExactly(25L);
    assertThat(numbers(Deployment.DEFAULTS.workers(), "java"))
        .containsExactly((long) Runtime.version().feature());
  }

  @Test
  void aJavaThatIsNotThereIsNamedWithItsSetting() {
    await()
        .untilAsserted(
            () ->
                assertThat(cluster.errorsOf("no-java").get("__system"))
                    .contains(WORKER_JAVA, folder.resolve("missing-jdk").toString()));
  }

  @ParameterizedTest
  @EnumSource
  void aTaskReachesThisClusterAndNeverTheSeeds(Deployment deployment) throws Exception {
    TopologyFolder topology = deployment.topology();
    Deployment other = deployment == Deployment.DEFAULTS ? Deployment.ON_BEAM : Deployment.DEFAULTS;
    Files.writeString(topology.folder().resolve("other"), other.name());

    topology.signal("ask");
    await().atMost(LIMIT).until(() -> !topology.lines("answer").isEmpty());

    JsonNode answer = deployment.records("answer").get(0);
    assertThat(answer.isObject()).as(answer.toString()).isTrue();
    assertThat(texts(answer.get("own"))).containsExactly("INACTIVE", "ACTIVE");
    assertThat(texts(answer.get("other"))).containsExactly("INACTIVE", "ACTIVE");
    assertThat(texts(answer.get("listed")))
        .containsAll(Stream.of(Deployment.values()).map(Deployment::name).toList());
    assertThat(answer.get("rebalance").asText()).contains("landfall rebalance");
    assertThat(answer.get("submit").asText()).contains("landfall jar");
    assertThat(seed.accept()).as("a connection to nimbus.seeds").isNull();
  }

  @Test
  void onlyTheTaskManagersUserCanReachALink() throws Exception {
    List<Path> sockets = new ArrayList<>();
    for (Deployment deployment : Deployment.values()) {
      for (JsonNode worker : deployment.workers()) {
        // The folder of its sockets is the last but one of a worker's arguments.
        String[] arguments = property(worker, "sun.java.command").split(" ", -1);
        sockets.add(Path.of(arguments[arguments.length - 2], "w"));
      }
    }

    assertThat(sockets)
        .isNotEmpty()
        .allSatisfy(
            socket -> {
              assertThat(Files.readAttributes(socket, BasicFileAttributes.class).isOther())
                  .isTrue();
              assertThat(Files.getPosixFilePermissions(socket.getParent()))
                  .isEqualTo(PosixFilePermissions.fromString("rwx------"));
            });
  }

  @Test
  void explainAgreesWithThePlansOfTheRunningJobs() throws Exception {
    JsonNode explained =
        JSON.readTree(
                Child.landfall(
                        cluster.folder,
                        "explain",
                        "--format",
                        "json",
                        jar,
                        MAIN,
                        Deployment.TUNED.topology().folder(),
                        Deployment.ON_BEAM.topology().folder())
                    .result())
            .get("topologies");
    JsonNode onFlink = explained.get(0);
    JobPlan flinkJob = JobPlan.of(cluster, Deployment.TUNED.name());
    Map<String, String> partitioners = new HashMap<>();
    for (JsonNode edge : onFlink.get("edges")) {
      partitioners.put(
          edge.get("from").asText() + " > " + edge.get("to").asText(),
          edge.get("flinkPartitioner").asText());
    }

    assertThat(partitioners.values())
        .containsExactlyInAnyOrder("CUSTOM", "HASH", "BROADCAST", "GLOBAL");
    assertThat(flinkJob.partitioners())
        .containsAllEntriesOf(partitioners)
        .containsEntry("feedback > feedback sink", "CUSTOM")
        .containsEntry("start > spout", "BROADCAST")
        .hasSize(partitioners.size() + 2);
    for (JsonNode component : onFlink.get("components")) {
      if (!component.get("kind").asText().equals("reserved")) {
        assertThat(flinkJob.parallelisms())
            .containsEntry(component.get("id").asText(), onFlink.get("workers").asInt());
      }
    }
    assertThat(JobPlan.of(cluster, Deployment.ON_BEAM.name()).descriptions())
        .contains(explained.get(1).get("edges").findValuesAsText("beamTransform"));
  }

  private static String property(JsonNode worker, String name) {
    return worker.get("properties").path(name).asText();
  }

  private static List<Long> numbers(List<JsonNode> records, String field) {
    return records.stream().map(record -> record.get(field).asLong()).toList();
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}
