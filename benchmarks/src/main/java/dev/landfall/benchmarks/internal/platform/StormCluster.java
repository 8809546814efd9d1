package dev.landfall.benchmarks.internal.platform;

import static dev.landfall.benchmarks.internal.platform.RunProcesses.HEAP;
import static dev.landfall.benchmarks.internal.platform.RunProcesses.HOME;
import static dev.landfall.benchmarks.internal.platform.RunProcesses.JAR;

import dev.landfall.benchmarks.internal.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Real Storm: ZooKeeper, Nimbus, a supervisor and its worker processes, on their usual ports. */
final class StormCluster {
  private StormCluster() {}

  /** The settings that trade Storm's latency and statistics for throughput. */
  static String tuning(Workload workload) {
    return """
    topology.producer.batch.size: %d
    topology.transfer.batch.size: 100
    topology.stats.sample.rate: 0.0005
    topology.disable.loadaware.messaging: %s
    """
        .formatted(Platform.TUNED_BATCH_SIZE, workload != Workload.SLOW_TASK);
  }

  static void submit(RunProcesses run, List<String> jvmOptions, String yaml, List<Object> main)
      throws IOException, InterruptedException {
    install(run, jvmOptions, yaml);
    List<String> daemon =
        List.of(
            "-Xmx512m",
            RunProcesses.DAEMON_COMPILER,
            "-Dstorm.home=" + run.path(""),
            "-Dstorm.log.dir=" + run.path("logs"),
            "-Dstorm.jar=" + JAR,
            "-cp",
            classPath(run));
    Services.startZooKeeper(run);
    run.java("nimbus", daemon, List.of("org.apache.storm.daemon.nimbus.Nimbus"));
    run.java("supervisor", daemon, List.of("org.apache.storm.daemon.supervisor.Supervisor"));
    run.awaitPort(6627);
    run.awaitPort(6628);
    run.java("submit", daemon, main);
  }

  /** Starts the JVM that {@code storm local} starts, without the script's own detours. */
  static void local(RunProcesses run, String ttl, List<Object> main) throws IOException {
    install(run, List.of(), "");
    run.java(
        "local",
        List.of(
            HEAP,
            "-Dstorm.local.sleeptime=" + ttl,
            "-Dstorm.jar=" + JAR,
            "-cp",
            classPath(run),
            "org.apache.storm.LocalCluster"),
        main);
  }

  private static String classPath(RunProcesses run) {
    return run.path("conf") + ":" + HOME.resolve("lib/oracle/*") + ":" + JAR;
  }

  private static void install(RunProcesses run, List<String> jvmOptions, String yaml)
      throws IOException {
    Path workerLib = Files.createDirectories(run.path("lib-worker"));
    try (Stream<Path> jars = Files.list(HOME.resolve("lib/core"))) {
      for (Path jar : jars.toList()) {
        if (!jar.getFileName().toString().startsWith("landfall")) {
          Files.createSymbolicLink(workerLib.resolve(jar.getFileName()), jar);
        }
      }
    }
    Files.writeString(
        Files.createDirectories(run.path("conf")).resolve("storm.yaml"),
        """
        storm.zookeeper.servers: [127.0.0.1]
        nimbus.seeds: [127.0.0.1]
        storm.local.hostname: 127.0.0.1
        storm.metricstore.class: org.apache.storm.metricstore.NoOpMetricStore
        worker.childopts: %s %s
        """
                .formatted(HEAP, String.join(" ", jvmOptions))
            + yaml);
    Files.writeString(
        Files.createDirectories(run.path("log4j2")).resolve("worker.xml"),
        """
        <Configuration>
          <Appenders>
            <File name="file" fileName="${sys:storm.log.dir}/worker-${sys:worker.port}.log"/>
          </Appenders>
          <Loggers><Root level="info"><AppenderRef ref="file"/></Root></Loggers>
        </Configuration>
        """);
  }
}
