package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
@Tag("full")
class FluxIT {
  /** The jar bundles a SnakeYAML that Flux needs, and with which the engines could not run. */
  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam"})
  void fluxRunsAYamlTopologyWithIncludesAndAFilter(String engine, @TempDir Path folder)
      throws Exception {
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

  @Test
  void checkSeesTheTopologyThatFluxBuilds(@TempDir Path folder) throws Exception {
    CheckResult result =
        CheckResult.run(
            folder,
            Home.packFlux(folder),
            "org.apache.storm.flux.Flux",
            "--resource",
            "/topology.yaml",
            "--filter",
            "/dev.properties");

    assertThat(result.blockers()).isEmpty();
    assertThat(result.topologies()).containsOnlyKeys("filtered");
    assertThat(result.codes()).contains("spout-cannot-replay", "needs-slots");
  }
}
