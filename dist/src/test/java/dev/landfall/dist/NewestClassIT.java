package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.internal.oldjars.ClassRelease;
import dev.landfall.cli.internal.oldjars.StagedJars;
import dev.landfall.internal.plan.Submission;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which Java the tasks of a topology need. */
class NewestClassIT {
  @TempDir static Path folder;
  private static SmallJar small;
  private static Submission submission;

  @BeforeAll
  static void compile() throws Exception {
    Path classes = folder.resolve("classes");
    small = SmallJar.compile(classes);
    try (var loader =
        new URLClassLoader(new URL[] {classes.toUri().toURL()}, SmallJar.class.getClassLoader())) {
      submission =
          Submission.ofRequest(
              "small",
              Utils.readDefaultConfig(),
              Map.of(),
              (StormTopology) loader.loadClass(SmallJar.MAIN).getMethod("topology").invoke(null),
              new SubmitOptions(TopologyInitialStatus.ACTIVE));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "Print, Print, 25",
    "Base, Base, 25",
    "Marker, Marker, 25",
    "Helper, Helper, 25",
    "Small, Base, 17",
    "Unused, Base, 17"
  })
  void onlyWhatATaskIsCertainToLoadCounts(String forJava25, String newest, int release)
      throws Exception {
    byte[] versioned = small.withRelease("Print", 26).entries().get("com/example/Print.class");
    Path jar =
        small
            .withRelease(forJava25, 25)
            .with("META-INF/versions/26/com/example/Print.class", versioned)
            .write(folder.resolve(forJava25 + ".jar"));

    assertThat(
            new StagedJars(List.of(jar), folder, ClassLoader.getSystemClassLoader())
                .codeOf(submission, SmallJar.MAIN)
                .newestClass())
        .contains(new ClassRelease("com.example." + newest, release));
  }
}
