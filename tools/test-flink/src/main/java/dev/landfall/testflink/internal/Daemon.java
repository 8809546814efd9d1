package dev.landfall.testflink.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A JobManager or a TaskManager, and the file that holds both of its output streams. */
public record Daemon(Process process, Path logFile) {
  private static final Duration LIMIT = Duration.ofMinutes(3);

  public String log() throws IOException {
    // The last character may be half written, which Files.readString would refuse.
    return new String(Files.readAllBytes(logFile), UTF_8);
  }

  public List<ProcessHandle> descendants() {
    return process.descendants().toList();
  }

  void awaitLog(String text) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (!log().contains(text)) {
      if (!process.isAlive() || System.nanoTime() - start > LIMIT.toNanos()) {
        throw new IllegalStateException(
            "%s does not say \"%s\":%n%s".formatted(logFile, text, log()));
      }
      Thread.sleep(50);
    }
  }

  /** Ends the process and its subprocesses with signal 9. */
  void kill() {
    List<ProcessHandle> descendants = descendants();
    process.destroyForcibly().onExit().join();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }
}
