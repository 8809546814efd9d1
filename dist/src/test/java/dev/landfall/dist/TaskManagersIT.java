package dev.landfall.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.dist.programs.Cycle;
import dev.landfall.dist.programs.CycleOnBeam;
import dev.landfall.dist.programs.CycleOnFlink;
import dev.landfall.fixtures.LogSpout;
import dev.landfall.testflink.internal.StandaloneCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Submits through the Java APIs to a JobManager and two TaskManagers, each a process. Each engine
 * has its own cluster, of the Flink that its runner is built for.
 */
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

    Path facts = Files.createDirectory(folder.resolve("facts"));

    try (StandaloneCluster cluster =
            TestCluster.in(folder, flink).jvmOptions(TestCluster.SKIP_VERIFICATION).start();
        Child client =
            Child.java(
                folder,
                all,
                main.getName(),
                facts,
                cluster.restPort(),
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
}
