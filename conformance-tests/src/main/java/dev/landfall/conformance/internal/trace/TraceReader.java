package dev.landfall.conformance.internal.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Follows the trace files of one topology as they grow. It belongs to one thread. */
public final class TraceReader {
  private final Path directory;
  private final Map<Path, Long> offsets = new HashMap<>();
  private final List<Event> events = new ArrayList<>();

  /** Follows the files in a directory, which must exist. */
  public TraceReader(Path directory) {
    this.directory = directory;
  }

  /** Returns every event so far. A line that is still being written waits for the next call. */
  public Trace read() {
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.filter(path -> path.toString().endsWith(Event.FILE_SUFFIX)).toList()) {
        readNewLines(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Trace(List.copyOf(events));
  }

  private void readNewLines(Path file) throws IOException {
    long offset = offsets.getOrDefault(file, 0L);
    try (var in = Files.newInputStream(file)) {
      in.skipNBytes(offset);
      byte[] bytes = in.readAllBytes();
      int end = bytes.length;
      while (end > 0 && bytes[end - 1] != '\n') {
        end--;
      }
      new String(bytes, 0, end, UTF_8).lines().map(Event::parse).forEach(events::add);
      offsets.put(file, offset + end);
    }
  }
}
