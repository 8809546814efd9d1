package dev.landfall.dist;

import static org.awaitility.Awaitility.await;

import dev.landfall.testflink.internal.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Real Storm: ZooKeeper, Nimbus and a supervisor. They bind every interface, so they run in a
 * network namespace that has only loopback. It needs root and iproute2.
 */
final class StormDaemons implements AutoCloseable {
  static final String NIMBUS = "127.0.0.1:6627";

  private final Path home;
  private final String namespace = "landfall" + ProcessHandle.current().pid() + "storm";
  private final List<Child> daemons = new ArrayList<>();

  StormDaemons(Path folder) throws IOException {
    home = Files.createDirectory(folder.resolve("storm"));
    Path workerLib = Files.createDirectory(home.resolve("lib-worker"));
    for (Path jar : Home.lib("core")) {
      if (!jar.getFileName().toString().startsWith("landfall")) {
        Files.createSymbolicLink(workerLib.resolve(jar.getFileName()), jar);
      }
    }
    Files.writeString(
        Files.createDirectory(home.resolve("log4j2")).resolve("worker.xml"), "<Configuration/>");
    Files.writeString(
        Files.createDirectory(home.resolve("conf")).resolve("storm.yaml"),
        """
        storm.zookeeper.servers: [127.0.0.1]
        nimbus.seeds: [127.0.0.1]
        storm.local.hostname: 127.0.0.1
        storm.metricstore.class: org.apache.storm.metricstore.NoOpMetricStore
        nimbus.monitor.freq.secs: 1
        executor.metrics.frequency.secs: 1
        topology.stats.sample.rate: 1.0
        worker.childopts: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
        """);
  }

  void start() throws Exception {
    new Child(home, List.of("ip", "netns", "add", namespace)).result();
    new Child(home, List.of("ip", "-n", namespace, "link", "set", "lo", "up")).result();
    daemons.add(
        java(
            Home.EXAMPLES,
            "-Dzookeeper.admin.enableServer=false",
            "org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServerMain",
            2181,
            "zk"));
    awaitPort(2181);
    daemons.add(java(Home.EXAMPLES, "org.apache.storm.daemon.nimbus.Nimbus"));
    daemons.add(java(Home.EXAMPLES, "org.apache.storm.daemon.supervisor.Supervisor"));
    awaitPort(6627);
    awaitPort(6628);
  }

  /** Starts a main as {@code storm jar} does. */
  Child java(Path jar, Object... arguments) throws IOException {
    List<Object> command =
        Child.javaCommand(
            home,
            List.of(home.resolve("conf"), Home.PATH.resolve("lib/oracle/*"), jar),
            "-Dstorm.home=" + home,
            "-Dstorm.log.dir=" + home.resolve("logs"),
            "-Dstorm.jar=" + jar);
    command.addAll(List.of(arguments));
    return run(command.toArray());
  }

  Machine machine() {
    return new Machine(List.of("ip", "netns", "exec", namespace), "127.0.0.1");
  }

  /** Starts a program from which Nimbus can be reached. */
  Child run(Object... command) throws IOException {
    return new Child(
        home,
        Stream.concat(Stream.of("ip", "netns", "exec", namespace), Stream.of(command)).toList());
  }

  private void awaitPort(int port) {
    await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(500))
        .until(() -> !run("ss", "-Hltn", "sport = :" + port).result().isEmpty());
  }

  @Override
  public void close() throws IOException, InterruptedException {
    Collections.reverse(daemons);
    daemons.forEach(Child::close);
    new Child(home, List.of("ip", "netns", "delete", namespace)).result();
  }
}
