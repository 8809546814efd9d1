package dev.landfall.benchmarks.internal.platform;

import static dev.landfall.benchmarks.internal.platform.Site.HEAP;
import static dev.landfall.benchmarks.internal.platform.Site.HOME;
import static dev.landfall.benchmarks.internal.platform.Site.JAR;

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
    topology.producer.batch.size: 1000
    topology.transfer.batch.size: 100
    topology.stats.sample.rate: 0.0005
    topology.disable.loadaware.messaging: %s
    """
        .formatted(workload != Workload.SLOW_TASK);
  }

  static void submit(Site site, String yaml, List<Object> main)
      throws IOException, InterruptedException {
    install(site, yaml);
    List<String> daemon =
        List.of(
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1",
            "-Dzookeeper.admin.enableServer=false",
            "-Dstorm.home=" + site.path(""),
            "-Dstorm.log.dir=" + site.path("logs"),
            "-Dstorm.jar=" + JAR,
            "-cp",
            classPath(site));
    site.java(
        "zookeeper",
        daemon,
        List.of(
            "org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServerMain", 2181, "zk"));
    site.awaitPort(2181);
    site.java("nimbus", daemon, List.of("org.apache.storm.daemon.nimbus.Nimbus"));
    site.java("supervisor", daemon, List.of("org.apache.storm.daemon.supervisor.Supervisor"));
    site.awaitPort(6627);
    site.awaitPort(6628);
    site.java("submit", daemon, main);
  }

  /** Starts the JVM that {@code storm local} starts, without the script's own detours. */
  static void local(Site site, String ttl, List<Object> main) throws IOException {
    install(site, "");
    site.java(
        "local",
        List.of(
            HEAP,
            "-Dstorm.local.sleeptime=" + ttl,
            "-Dstorm.jar=" + JAR,
            "-cp",
            classPath(site),
            "org.apache.storm.LocalCluster"),
        main);
  }

  private static String classPath(Site site) {
    return site.path("conf") + ":" + HOME.resolve("lib/oracle/*") + ":" + JAR;
  }

  private static void install(Site site, String yaml) throws IOException {
    Path workerLib = Files.createDirectories(site.path("lib-worker"));
    try (Stream<Path> jars = Files.list(HOME.resolve("lib/core"))) {
      for (Path jar : jars.toList()) {
        if (!jar.getFileName().toString().startsWith("landfall")) {
          Files.createSymbolicLink(workerLib.resolve(jar.getFileName()), jar);
        }
      }
    }
    Files.writeString(
        Files.createDirectories(site.path("conf")).resolve("storm.yaml"),
        """
        storm.zookeeper.servers: [127.0.0.1]
        nimbus.seeds: [127.0.0.1]
        storm.local.hostname: 127.0.0.1
        storm.metricstore.class: org.apache.storm.metricstore.NoOpMetricStore
        worker.childopts: %s
        """
                .formatted(HEAP)
            + yaml);
    Files.writeString(
        Files.createDirectories(site.path("log4j2")).resolve("worker.xml"),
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
