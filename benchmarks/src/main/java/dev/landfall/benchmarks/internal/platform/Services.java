package dev.landfall.benchmarks.internal.platform;

import static dev.landfall.benchmarks.internal.platform.RunProcesses.HOME;
import static dev.landfall.benchmarks.internal.platform.RunProcesses.JAR;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The servers that a system or a workload needs, each fresh and on its usual port. */
final class Services {
  private Services() {}

  static void startZooKeeper(RunProcesses run) throws IOException, InterruptedException {
    run.java(
        "zookeeper",
        List.of(
            "-Xmx512m",
            RunProcesses.DAEMON_COMPILER,
            "-Dzookeeper.admin.enableServer=false",
            "-cp",
            HOME.resolve("lib/oracle/*")),
        List.of(
            "org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServerMain", 2181, "zk"));
    run.awaitPort(2181);
  }

  /**
   * Starts a Redis that saves nothing, and returns the settings with which Storm's workers keep
   * their state there.
   */
  static String startRedis(RunProcesses run) throws IOException, InterruptedException {
    run.start("redis", List.of("redis-server", "--bind", "127.0.0.1", "--save", ""));
    run.awaitPort(6379);
    return """
      topology.state.provider: org.apache.storm.redis.state.RedisKeyValueStateProvider
      topology.classpath: %s
      """
        .formatted(JAR.resolveSibling("lib/*"));
  }

  /** Starts a broker, and fills the workload's topic. */
  static void startKafka(RunProcesses run) throws IOException, InterruptedException {
    Path settings =
        Files.writeString(
            run.path("kafka.properties"),
            """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://127.0.0.1:9092,CONTROLLER://127.0.0.1:9093
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@127.0.0.1:9093
            log.dirs=%s
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            group.initial.rebalance.delay.ms=0
            """
                .formatted(run.path(RunProcesses.TEMPORARY).resolve("kafka")));
    List<String> jvm =
        List.of(
            "-Xmx1g", "-cp", Files.readString(JAR.resolveSibling("kafka.classpath")) + ":" + JAR);
    run.runJava(
        "kafka-format",
        jvm,
        List.of("kafka.tools.StorageTool", "format", "-t", "benchmark", "-c", settings));
    run.java("kafka", jvm, List.of("kafka.Kafka", settings));
    run.awaitPort(9092);
    run.runJava("kafka-input", jvm, List.of(Platform.PACKAGE + "workload.KafkaInput"));
  }
}
