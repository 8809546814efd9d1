package dev.landfall.benchmarks.internal.platform;

import static dev.landfall.benchmarks.internal.platform.Site.HEAP;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A JobManager, and two TaskManagers with one slot each. */
final class FlinkCluster {
  private static final String ADDRESS = "127.0.0.1:8081";
  private static final Path LIB =
      Site.CHECKOUT.resolve("tools/test-flink/target/" + System.getProperty("flink.version") + "/lib/*");

  private FlinkCluster() {}

  /** Returns its address, once it has both slots. */
  static String start(Site site) throws IOException, InterruptedException {
    Files.writeString(
        site.path("config.yaml"),
        """
        jobmanager: {bind-host: 127.0.0.1, rpc: {address: 127.0.0.1}}
        rest: {address: 127.0.0.1, bind-address: 127.0.0.1}
        cluster.registration.error-delay: 500 ms
        taskmanager: {host: 127.0.0.1, bind-host: 127.0.0.1, numberOfTaskSlots: 1, cpu.cores: 1}
        taskmanager.memory:
          task: {heap.size: 1920m, off-heap.size: 0b}
          framework: {heap.size: 128m, off-heap.size: 128m}
          network: {min: 128m, max: 128m}
          managed.size: 0b
          jvm-metaspace.size: 256m
          jvm-overhead: {min: 192m, max: 192m}
        """);
    daemon(site, "jobmanager", "entrypoint.StandaloneSessionClusterEntrypoint");
    daemon(site, "taskmanager-1", "taskexecutor.TaskManagerRunner");
    daemon(site, "taskmanager-2", "taskexecutor.TaskManagerRunner");
    site.await("two slots", FlinkCluster::hasBothSlots);
    return ADDRESS;
  }

  private static void daemon(Site site, String log, String main) throws IOException {
    site.java(
        log,
        List.of(
            HEAP,
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "-cp",
            LIB),
        List.of("org.apache.flink.runtime." + main, "--configDir", site.path("")));
  }

  private static boolean hasBothSlots() {
    try (InputStream in = URI.create("http://" + ADDRESS + "/overview").toURL().openStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .contains("\"slots-available\":2");
    } catch (IOException notYet) {
      return false;
    }
  }
}
