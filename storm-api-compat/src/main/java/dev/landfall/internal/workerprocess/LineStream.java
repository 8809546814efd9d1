package dev.landfall.internal.workerprocess;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.function.Consumer;

/**
 * Cuts what is printed into lines. The {@link PrintStream} around it lets one thread in at a time.
 */
final class LineStream extends OutputStream {
  private static final int MAX_LINE_BYTES = 1 << 20;

  private final Consumer<String> lines;
  private final ByteArrayOutputStream open = new ByteArrayOutputStream();

  private LineStream(Consumer<String> lines) {
    this.lines = lines;
  }

  static PrintStream to(Consumer<String> lines) {
    return new PrintStream(new LineStream(lines), false, UTF_8);
  }

  @Override
  public void write(int next) {
    if (next != '\n') {
      open.write(next);
    }
    if (next == '\n' || open.size() == MAX_LINE_BYTES) {
      String line = open.toString(UTF_8);
      open.reset();
      lines.accept(line);
    }
  }

  @Override
  public void write(byte[] bytes, int start, int length) {
    for (int i = start; i < start + length; i++) {
      write(bytes[i]);
    }
  }
}
