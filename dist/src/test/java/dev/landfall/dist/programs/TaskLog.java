package dev.landfall.dist.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.UUID;
import org.apache.storm.task.TopologyContext;

/**
 * Writes what one task does to the topology's folder, in a file for each kind of line and each
 * process.
 */
final class TaskLog {
  static final long PID = ProcessHandle.current().pid();

  final Path folder;
  private final String task;

  TaskLog(Map<String, Object> conf, TopologyContext context) {
    folder = Path.of((String) conf.get("folder"));
    task = context.getThisComponentId() + " " + context.getThisTaskId();
    write("start", task + " " + context.getStormId() + " " + PID);
    write("executor", Thread.currentThread().getName());
  }

  /** Records when a task of this process has taken input. */
  void recordInput() {
    write("input", System.currentTimeMillis());
  }

  /** Records that this process is now the worker of that index. */
  void recordWorker(int index) {
    replace(folder.resolve("worker " + index), Long.toString(PID));
  }

  void write(String kind, Object line) {
    write(folder, kind, line);
  }

  static void write(Path folder, String kind, Object line) {
    try (var out = new FileOutputStream(folder.resolve(kind + "-" + PID).toFile(), true)) {
      out.write((line + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean hasSignal(String signal) {
    return folder.resolve(signal).toFile().exists();
  }

  /** Removes the signal, and returns true to the one caller that found it. */
  boolean consumeSignal(String signal) {
    return folder.resolve(signal).toFile().delete();
  }

  /** Writes so that a crash leaves the old text or the new. */
  static void replace(Path file, String text) {
    try {
      Files.move(
          Files.writeString(file.resolveSibling("draft " + UUID.randomUUID()), text),
          file,
          StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
