package dev.landfall.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.testing.CheckOutput;
import dev.landfall.cli.testing.CommandResult;
import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.TestFiles;
import dev.landfall.cli.testing.UserJar;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that only look at a topology, with one that Flux builds from YAML. */
class FluxTest {
  private static final String MAIN = "org.apache.storm.flux.Flux";
  private static final String TOPOLOGY =
      """
      name: ${topology.name}
      spouts:
        - {id: words, className: org.apache.storm.testing.TestWordSpout}
      bolts:
        - {id: count, className: org.apache.storm.testing.TestWordCounter, parallelism: 3}
      streams:
        - {from: words, to: count, grouping: {type: FIELDS, args: [word]}}
      """;

  @TempDir static Path folder;
  private static Path jar;
  private static InProcessLandfall landfall;

  @BeforeAll
  static void pack() throws Exception {
    jar =
        UserJar.read(TestFiles.outsideJar("flux-core-2.4.0"))
            .with("topology.yaml", TOPOLOGY)
            .with("dev.properties", "topology.name=filtered")
            .write(folder.resolve("app.jar"));
    landfall = new InProcessLandfall(folder);
  }

  @Test
  void checkSeesTheTopology() throws Exception {
    CheckOutput result =
        landfall.check(jar, MAIN, "--resource", "/topology.yaml", "--filter", "/dev.properties");

    assertThat(result.blockers()).isEmpty();
    assertThat(result.topologies()).containsOnlyKeys("filtered");
    assertThat(result.codes()).contains("spout-cannot-replay", "needs-slots");
  }

  @Test
  void explainKeepsFluxsOutputApart() throws Exception {
    CommandResult result =
        landfall.run(
            "explain", jar, MAIN, "--resource", "/topology.yaml", "--filter", "/dev.properties");

    assertThat(result.assertStatus(0).out())
        .matches("(?s)Topology \"filtered\": 2 components, 4 tasks.* HASH .*");
    assertThat(result.err()).contains("TOPOLOGY DETAILS");
  }
}
