package dev.landfall.conformance.internal.harness;

import dev.landfall.conformance.internal.trace.Trace;
import dev.landfall.conformance.internal.trace.TraceReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs an engine's native program to its end. */
final class NativeProgram {
  private NativeProgram() {}

  /** Returns what the program recorded in {@code directory}, which is its last argument. */
  static Trace run(List<String> command, Path directory) throws IOException {
    Path log = directory.resolve("output.log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      Waiting.until(() -> !process.isAlive(), () -> "the native program to end; see " + log);
    } finally {
      process.destroyForcibly();
    }
    if (process.exitValue() != 0) {
      throw new AssertionError(
          "The native program exited with status " + process.exitValue() + "; see " + log);
    }
    return new TraceReader(directory).read();
  }
}
