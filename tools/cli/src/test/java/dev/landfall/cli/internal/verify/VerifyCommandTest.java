package dev.landfall.cli.internal.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.internal.verify.recording.Recording;
import dev.landfall.cli.internal.verify.recording.RecordingFile;
import dev.landfall.cli.programs.Modes;
import dev.landfall.cli.testing.CommandResult;
import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.UserJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code verify} decides before its first trial. {@code VerifyIT} runs trials. */
class VerifyCommandTest {
  @TempDir static Path folder;

  @BeforeAll
  static void writeFiles() throws IOException {
    UserJar.ofPrograms().write(folder.resolve("app.jar"));
    Path other = folder.resolve("other.recording");
    var source = new Recording.Source("other", "{}", Map.of("lines", "default[line]"));
    RecordingFile.write(new Recording(List.of(source), List.of()), other);
    byte[] whole = Files.readAllBytes(other);
    Files.write(folder.resolve("cut.recording"), Arrays.copyOf(whole, whole.length - 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --replay cut.recording   | cut.recording is cut short or damaged
          --replay other.recording | does not fit: spout "words"
          --stub cuont             | Choose among [words, count]
          --ignore count:tiem      | names no field that a component emits
          --request f=1            | is for no DRPC spout
          --tuples 0               | from 1 to 100000
          """)
  void badInputIsRefusedBeforeAnyTrial(String options, String message) throws Exception {
    assertThat(verify(options, "run").assertStatus(2).err())
        .contains(message)
        .doesNotContain("starts", "\tat ");
  }

  @Test
  void persistentTridentStateNeedsAStub() throws Exception {
    CommandResult result = verify("--format=text", "store").assertStatus(1);

    assertThat(result.out()).contains("Add --stub b-0.").endsWith("Verdict: not compared\n");
    assertThat(result.err()).doesNotContain("starts", "database was opened");
  }

  @Test
  void aMainThatSubmitsNothingGetsAReportToo() throws Exception {
    String out = verify("--format=json", "nothing").assertStatus(1).out();

    assertThat(Utils.parseJson(out)).containsEntry("verdict", "not compared");
    assertThat(out).contains("returned without submitting");
  }

  private static CommandResult verify(String options, String mode) throws Exception {
    return InProcessLandfall.runLine(
        folder, "verify %s app.jar %s %s".formatted(options, Modes.class.getName(), mode));
  }
}
