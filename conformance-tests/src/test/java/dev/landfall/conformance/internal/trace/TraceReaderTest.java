package dev.landfall.conformance.internal.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceReaderTest {
  @Test
  void aLineCountsOnlyOnceItIsWhole(@TempDir Path directory) throws IOException {
    var event = new Event(1, 2, 3, "bolt", 4, "kind", List.of("naïve", ""));
    byte[] line = event.toLine().getBytes(UTF_8);
    Path file = directory.resolve("1" + Event.FILE_SUFFIX);
    var reader = new TraceReader(directory);

    Files.write(file, Arrays.copyOf(line, line.length - 5));
    assertThat(reader.read().events()).isEmpty();
    Files.write(file, line);
    assertThat(reader.read().events()).containsExactly(event);
    assertThat(reader.read().events()).containsExactly(event);
  }
}
