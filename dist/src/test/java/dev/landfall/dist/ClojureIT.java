package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
@Tag("full")
class ClojureIT {
  private static final List<String> LIBRARIES =
      List.of(
          "storm-clojure-2.8.3",
          "clojure-1.12.3",
          "spec.alpha-0.5.238",
          "core.specs.alpha-0.4.74",
          "json-smart-2.6.0");

  @TempDir Path folder;

  @Test
  void aTopologyInStormClojuresDslCountsAndAcksOnFlink() throws Exception {
    assertRunsOn("flink");
  }

  @Test
  @Tag("exhaustive")
  void aTopologyInStormClojuresDslCountsAndAcksOnBeam() throws Exception {
    assertRunsOn("beam");
  }

  private void assertRunsOn(String engine) throws Exception {
    try (Child child =
        Child.landfall(
            folder,
            "local",
            "--engine",
            engine,
            "--local-ttl",
            600,
            pack(folder.resolve("app.jar")),
            "clojure.main",
            "--",
            "-m",
            "tally")) {
      for (int id = 0; id < 3; id++) {
        child.awaitOut("acked " + id);
      }
      child.terminate();
      child.assertExits(143);

      assertThat(child.out().lines().filter(line -> line.startsWith("counted ")))
          .containsExactlyInAnyOrder("counted ash 1", "counted ash 2", "counted elm 1");
    }
  }

  /**
   * Leaves out storm-clojure's Kryo serializers for Clojure's collections. They need Carbonite,
   * which is not in Maven Central.
   */
  private static Path pack(Path jar) throws IOException {
    Home.addFiles(jar, Home.resource("clojure-app"));
    for (String library : LIBRARIES) {
      Home.addFiles(jar, Home.outsideJar(library));
    }
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      Files.delete(
          zip.getPath("META-INF/services/org.apache.storm.serialization.SerializationRegister"));
      // Clojure compiles a source anew unless its classes are younger, and the copy lost the times.
      try (var files = Files.walk(zip.getPath("clojure"))) {
        for (Path source : files.filter(file -> file.toString().endsWith(".clj")).toList()) {
          Files.setLastModifiedTime(source, FileTime.fromMillis(0));
        }
      }
    }
    return jar;
  }
}
