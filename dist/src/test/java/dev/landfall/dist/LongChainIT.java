package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.dist.programs.Chain;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class LongChainIT {
  @Test
  void itRunsLocallyOnFlink(@TempDir Path folder) throws Exception {
    assertRuns("flink", folder);
  }

  /** In the profile "full", ClusterNimbusTest runs the same chain on Beam. */
  @Test
  @Tag("exhaustive")
  void itRunsLocallyOnBeam(@TempDir Path folder) throws Exception {
    assertRuns("beam", folder);
  }

  private static void assertRuns(String engine, Path folder) throws Exception {
    Path done = folder.resolve("done");
    try (Child child =
        Child.landfall(
            folder,
            "local",
            "--engine",
            engine,
            "--local-ttl",
            600,
            "-c",
            "topology.workers=2",
            Home.packPrograms(folder.resolve("app.jar")),
            Chain.class.getName(),
            done)) {
      await()
          .atMost(Duration.ofMinutes(4))
          .until(() -> Files.exists(done) || child.err().contains("Error"));

      assertThat(done).as(child.err()).exists();
    }
  }
}
