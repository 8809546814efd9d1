package dev.landfall.cli.internal.oldjars;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.UserJar;
import java.nio.file.Path;
import org.apache.storm.Config;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compiles {@code storm0/Probes.java} against Storm 0.9.6, rewrites it, and runs it. */
class Storm0JarTest {
  @TempDir static Path folder;
  private static StagedJars staged;
  private static Class<?> probes;

  @BeforeAll
  static void rewrite() throws Exception {
    Path jar = UserJar.compileForStorm("0.9.6", "storm0", folder).write(folder.resolve("old.jar"));
    var landfall = new InProcessLandfall(folder);
    staged = landfall.stage(jar);
    probes = landfall.loadClass("Probes");
  }

  @ParameterizedTest
  @CsvSource({
    "coreClass, org.apache.storm.tuple.Fields",
    "tridentClass, org.apache.storm.trident.operation.builtin.Count",
    "nameInText, org.apache.storm.tuple.Values",
    "nameInSentence, See backtype.storm.tuple.Values",
    "nameFromFile, org.apache.storm.Config",
    "javaSerialization, tide",
    "serializedLambda, 2",
    "scheme, [[3]]",
    "jsonSimple, java.lang.Long",
    "shellSpout, OldShellSpout"
  })
  void oldCodeRunsOnTodaysStorm(String probe, String result) throws Exception {
    assertThat(probes.getMethod(probe).invoke(null)).hasToString(result);
  }

  @Test
  void theJarKeepsItsStormsJavaSerialization() {
    assertThat(staged.defaults())
        .containsEntry(Config.TOPOLOGY_FALL_BACK_ON_JAVA_SERIALIZATION, true);
  }
}
