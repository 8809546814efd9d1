package dev.landfall.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.dist.programs.Cycle;
import dev.landfall.dist.programs.CycleOnBeam;
import dev.landfall.dist.programs.CycleOnFlink;
import dev.landfall.fixtures.LogSpout;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Submits through the Java APIs to a JobManager and two TaskManagers, each a process. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("full")
class TaskManagersIT {
  @TempDir Path folder;

  @Test
  void onFlink() throws Exception {
    assertThatAllCrosses("flink", CycleOnFlink.class);
  }

  @Test
  void onBeam() throws Exception {
    assertThatAllCrosses("beam", CycleOnBeam.class);
  }

  private void assertThatAllCrosses(String engine, Class<?> main) throws Exception {
    List<Path> all = new ArrayList<>(Home.lib("core"));
    all.addAll(Home.lib(engine));
    all.add(
        Home.packPrograms(
            folder.resolve("user.jar"),
            Path.of(LogSpout.class.getProtectionDomain().getCodeSource().getLocation().toURI())));
    List<Path> shipped =
        all.stream()
            .filter(jar -> jar.getFileName().toString().matches("(landfall|storm|beam|user).*"))
            .toList();
    List<Path> flink = all.stream().filter(jar -> !shipped.contains(jar)).toList();
    int rest = configureCluster();
    Path facts = Files.createDirectory(folder.resolve("facts"));

    try (Child jobManager = daemon(flink, "entrypoint.StandaloneSessionClusterEntrypoint");
        Child first = daemon(flink, "taskexecutor.TaskManagerRunner");
        Child second = daemon(flink, "taskexecutor.TaskManagerRunner");
        Child client =
            Child.java(
                folder,
                all,
                main.getName(),
                facts,
                rest,
                shipped.stream().map(Path::toString).collect(joining(",")))) {
      client.assertExits(0);
    }

    assertThat(facts.toFile().list())
        .contains(
            "acked 0",
            "acked 1",
            "crossed from spout to there",
            "crossed from there to back",
            "crossed from back to there",
            "crossed by an ack")
        .filteredOn(fact -> fact.startsWith("number "))
        .hasSize(Cycle.EMBEDDED_NUMBERS);
  }

  private Child daemon(List<Path> classPath, String name) throws IOException {
    return Child.java(
        folder, classPath, "-Xmx512m", "org.apache.flink.runtime." + name, "--configDir", folder);
  }

  /** Gives each TaskManager one slot, and returns the REST port. */
  private int configureCluster() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (var rpc = new ServerSocket(0, 0, loopback);
        var rest = new ServerSocket(0, 0, loopback)) {
      Files.writeString(
          folder.resolve("config.yaml"),
          """
          jobmanager: {bind-host: 127.0.0.1, rpc: {address: 127.0.0.1, port: %d}}
          rest: {address: 127.0.0.1, bind-address: 127.0.0.1, port: %d}
          cluster.registration.error-delay: 500 ms
          taskmanager: {host: 127.0.0.1, bind-host: 127.0.0.1, numberOfTaskSlots: 1, cpu.cores: 1}
          taskmanager.memory:
            task: {heap.size: 384m, off-heap.size: 0b}
            framework: {heap.size: 128m, off-heap.size: 128m}
            network: {min: 32m, max: 32m}
            managed.size: 0b
            jvm-metaspace.size: 256m
            jvm-overhead: {min: 192m, max: 192m}
          """
              .formatted(rpc.getLocalPort(), rest.getLocalPort()));
      return rest.getLocalPort();
    }
  }
}
