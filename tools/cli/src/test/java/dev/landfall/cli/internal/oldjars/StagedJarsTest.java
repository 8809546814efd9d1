package dev.landfall.cli.internal.oldjars;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.TestFiles;
import dev.landfall.cli.testing.UserJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.apache.storm.Config;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which jars are copied, and what the copies hold. */
class StagedJarsTest {
  private static final String MANIFEST = "META-INF/MANIFEST.MF";

  private static UserJar old;

  @TempDir Path folder;

  @BeforeAll
  static void compile(@TempDir Path scratch) throws IOException {
    old = UserJar.compileForStorm("0.9.6", "storm0", scratch);
  }

  @Test
  void aJarForTodaysStormRunsAsItIs() throws Exception {
    Path jar = UserJar.ofPrograms().write(folder.resolve("app.jar"));
    Path connector = TestFiles.libraries("storm-kafka-client").get(0);

    StagedJars staged = new InProcessLandfall(folder).stage(jar, connector);

    assertThat(staged.classPath()).containsExactly(jar, connector);
    assertThat(staged.defaults()).isEmpty();
  }

  @Test
  void anOldJarIsRewrittenInACopyThatLosesItsSignature() throws Exception {
    Path jar =
        old.with("META-INF/OWNER.SF", "")
            .with("META-INF/OWNER.RSA", "")
            .with("words.txt", "tide")
            .write(folder.resolve("old.jar"));
    byte[] before = Files.readAllBytes(jar);

    Path copy = new InProcessLandfall(folder).stage(jar).classPath().get(0);

    assertThat(jar).hasBinaryContent(before);
    assertThat(entriesOf(copy))
        .contains("Probes.class", "words.txt")
        .doesNotContain("META-INF/OWNER.SF", "META-INF/OWNER.RSA");
  }

  @Test
  void aJarThatAManifestNamesIsRewrittenToo() throws Exception {
    old.write(folder.resolve("old.jar"));
    Path thin =
        UserJar.EMPTY
            .with(MANIFEST, "Manifest-Version: 1.0\nClass-Path: old.jar\n")
            .write(folder.resolve("thin.jar"));
    var landfall = new InProcessLandfall(folder);

    landfall.stage(thin);

    assertThat(landfall.loadClass("Probes").getMethod("coreClass").invoke(null))
        .isEqualTo("org.apache.storm.tuple.Fields");
  }

  @ParameterizedTest
  @CsvSource({"0.10.0, true", "1.2.2, true", "2.6.0, false"})
  void thePomTellsTheAgeOfAJarWhoseCodeDoesNot(String storm, boolean isOld) throws Exception {
    Path jar =
        UserJar.EMPTY
            .with(
                "META-INF/maven/group/app/pom.xml",
                "<project><properties><storm.version>%s</storm.version></properties></project>"
                    .formatted(storm))
            .write(folder.resolve("app.jar"));

    StagedJars staged = new InProcessLandfall(folder).stage(jar);

    assertThat(staged.defaults().containsKey(Config.TOPOLOGY_FALL_BACK_ON_JAVA_SERIALIZATION))
        .isEqualTo(isOld);
  }

  @Test
  void aBundledStormIsLeftOutButForTheLibrariesThatTodaysStormLacks() throws Exception {
    StagedJars staged =
        new InProcessLandfall(folder).stage(TestFiles.outsideJar("storm-core-1.2.2"));

    assertThat(entriesOf(staged.classPath().get(0)))
        .doesNotContain("defaults.yaml", "org/apache/storm/Config.class")
        .contains("org/apache/storm/shade/org/joda/time/DateTime.class");
    assertThat(staged.defaults()).isNotEmpty();
  }

  private static List<String> entriesOf(Path path) throws IOException {
    try (var jar = new JarFile(path.toFile())) {
      return jar.stream().map(ZipEntry::getName).toList();
    }
  }
}
