package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
@Tag("full")
class FluxIT {

  @TempDir Path folder;

  @Test
  void aYamlTopologyWithIncludesAndAFilterRunsOnFlink() throws Exception {
    assertRunsOn("flink");
  }

  @Test
  @Tag("exhaustive")
  void aYamlTopologyWithIncludesAndAFilterRunsOnBeam() throws Exception {
    assertRunsOn("beam");
  }

  /** The jar bundles a SnakeYAML that Flux needs, and with which the engines could not run. */
  private void assertRunsOn(String engine) throws Exception {
    try (Child child =
        Child.landfall(
            folder,
            "local",
            "--engine",
            engine,
            "--local-ttl",
            600,
            Home.packFlux(folder),
            "org.apache.storm.flux.Flux",
            "--no-splash",
            "--resource",
            "/topology.yaml",
            "--filter",
            "/dev.properties")) {
      child.awaitOut(Pattern.compile("LogInfoBolt - .*\\[\\w+, 2]"));
      child.terminate();
      child.assertExits(143);
      assertThat(child.err()).contains("\"filtered\" runs on " + engine + " with 5 tasks");
    }
  }
}
