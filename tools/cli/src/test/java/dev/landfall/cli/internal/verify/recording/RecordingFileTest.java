package dev.landfall.cli.internal.verify.recording;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.internal.process.CommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingFileTest {
  private static final Recording RECORDING =
      new Recording(
          List.of(new Recording.Source("größe", "{}", Map.of("spout", "default[word]"))),
          List.of(
              new Emission(0, "spout", 2, "default", "bolt", 1, true, 0, new byte[] {1, 2}),
              new Emission(0, "spout", 0, "", "", 0, false, 7, new byte[0])));

  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void write() throws IOException {
    file = folder.resolve("kept");
    RecordingFile.write(RECORDING, file);
  }

  @Test
  void opensWhole() throws IOException {
    assertThat(RecordingFile.read(file)).usingRecursiveComparison().isEqualTo(RECORDING);
  }

  @Test
  void aCutAtAnyByteIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(file);
    for (int length = 0; length < whole.length; length++) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> RecordingFile.read(file))
          .isInstanceOf(CommandException.class)
          .hasMessageContaining(
              length < "landfall recording ".length()
                  ? "is not a Landfall recording"
                  : "is cut short");
    }
  }

  @Test
  void aLaterFormatIsNamed() throws IOException {
    Files.writeString(file, Files.readString(file, ISO_8859_1).replaceFirst("1", "12"), ISO_8859_1);
    assertThatThrownBy(() -> RecordingFile.read(file)).hasMessageContaining("of format 12");
  }

  @Test
  void onlyARecordingIsWrittenOver() throws IOException {
    RecordingFile.requireWritable(file);
    Files.writeString(file, "PK, the user's jar");
    assertThatThrownBy(() -> RecordingFile.requireWritable(file))
        .hasMessageContaining("is not a recording");
    assertThatThrownBy(() -> RecordingFile.requireWritable(folder.resolve("no/such")))
        .hasMessageContaining("Cannot write");
  }
}
