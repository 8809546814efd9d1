package dev.landfall.cli.internal.oldjars;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.UserJar;
import dev.landfall.internal.plan.Submission;
import java.nio.file.Path;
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
class NewestClassTest {
  private static final String MAIN = "com.example.Small";

  @TempDir static Path folder;
  private static UserJar small;
  private static Submission submission;

  @BeforeAll
  static void compile() throws Exception {
    small = UserJar.compile("small", folder);
    var landfall = new InProcessLandfall(folder);
    landfall.stage(small.write(folder.resolve("small.jar")));
    submission =
        Submission.ofRequest(
            "small",
            Utils.readDefaultConfig(),
            Map.of(),
            (StormTopology) landfall.loadClass(MAIN).getMethod("topology").invoke(null),
            new SubmitOptions(TopologyInitialStatus.ACTIVE));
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
    byte[] versioned = small.withRelease("com.example.Print", 26).classFile("com.example.Print");
    Path jar =
        small
            .withRelease("com.example." + forJava25, 25)
            .with("META-INF/versions/26/com/example/Print.class", versioned)
            .write(folder.resolve(forJava25 + ".jar"));

    assertThat(new InProcessLandfall(folder).stage(jar).codeOf(submission, MAIN).newestClass())
        .contains(new ClassRelease("com.example." + newest, release));
  }
}
