package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testflink.internal.Daemon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * One JVM of a worker, with what it had when the test looked.
 *
 * @param index that of its task of the bolt "count"
 * @param folders those of its files and of its sockets
 */
record WorkerProcess(
    int index,
    ProcessHandle handle,
    long parent,
    List<ProcessHandle> descendants,
    List<Path> folders) {

  static WorkerProcess of(int index, long pid) throws IOException {
    ProcessHandle handle =
        ProcessHandle.of(pid).orElseThrow(() -> new AssertionError("Worker " + pid + " is gone"));
    return new WorkerProcess(
        index,
        handle,
        handle.parent().orElseThrow().pid(),
        handle.descendants().toList(),
        Stream.of(Files.readString(Path.of("/proc", Long.toString(pid), "cmdline")).split("\0", -1))
            .filter(argument -> argument.matches("/[^:]*/landfall-(worker|link)-\\d+"))
            .map(Path::of)
            .toList());
  }

  long pid() {
    return handle.pid();
  }

  boolean isOn(Daemon taskManager) {
    return parent == taskManager.process().pid();
  }

  boolean runs() {
    return runs(handle);
  }

  /** Asserts that the JVM, its child and its grandchild have ended. */
  void assertHasEnded() {
    assertThat(descendants).as("what worker %d had started", pid()).hasSize(2);
    assertThat(Stream.concat(Stream.of(handle), descendants.stream()))
        .as("what runs of worker %d", pid())
        .noneMatch(WorkerProcess::runs);
  }

  /** Asserts that too, and that its private folders are gone. */
  void assertHasLeftNothing() {
    assertHasEnded();
    assertThat(folders).hasSize(2).noneMatch(Files::exists);
  }

  /** An orphan that has ended counts as alive until it is reaped, but has no command. */
  private static boolean runs(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }
}
