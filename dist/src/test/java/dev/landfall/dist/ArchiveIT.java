package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveIT {
  /** A build with {@code -Dquick} makes no archive. */
  @Test
  @Tag("full")
  void theArchiveRunsFromAnyFolder(@TempDir Path folder) throws Exception {
    String version =
        TestCluster.find(Child.landfall(folder, "version").result(), "Landfall (\\S+)");
    new Child(
            folder,
            List.of("tar", "xzf", Home.PATH.resolveSibling("landfall-" + version + ".tar.gz")))
        .result();
    Path home = folder.resolve("landfall-" + version);
    Path launcher = home.resolve("bin/landfall");

    assertThat(
            new Child(
                    folder,
                    List.of(
                        launcher,
                        "local",
                        home.resolve("examples/target/landfall-examples.jar"),
                        "dev.landfall.examples.Direct",
                        "--local-ttl",
                        2))
                .result())
        .contains("Topology \"direct\"");
    assertThat(new Child(folder, List.of(launcher, "classpath")).result())
        .contains(home.resolve("lib/core/storm-client").toString());
    assertThat(
            new Child(
                    folder,
                    List.of(
                        launcher, "localconfvalue", "topology.workers", "-c", "topology.workers=3"))
                .result())
        .isEqualTo("topology.workers: 3\n");

    assertThat(new Child(folder, List.of(launcher, "warm-up")).result()).isEmpty();
    assertThat(sourceOfStormsUtils(launcher, folder)).contains("shared objects file");
    // An archive that no longer fits is passed over in silence.
    Files.setLastModifiedTime(
        home.resolve("lib/core/landfall-storm-api-compat.jar"), FileTime.fromMillis(0));
    assertThat(sourceOfStormsUtils(launcher, folder)).contains("storm-client");
  }

  private static String sourceOfStormsUtils(Path launcher, Path folder) throws Exception {
    String logging = "STORM_JAR_JVM_OPTS=-Xlog:class+load:file=classes.log";
    assertThat(
            new Child(folder, List.of("env", logging, launcher, "localconfvalue", "topology.debug"))
                .result())
        .isEqualTo("topology.debug: false\n");
    return Files.readAllLines(folder.resolve("classes.log")).stream()
        .filter(line -> line.contains(" org.apache.storm.utils.Utils source: "))
        .findFirst()
        .orElseThrow();
  }
}
