package dev.landfall.internal.worker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The multilang subprocesses of one worker, with their own children. */
public record Subprocesses(List<ProcessHandle> found) {
  private static final Duration GRACE = Duration.ofSeconds(1);
  private static final Duration POLL = Duration.ofMillis(10);

  /**
   * Finds them now: once a parent has ended, nothing shows that its children are ours. The protocol
   * has each write a file named by its pid. One that hangs before that is known by its working
   * directory, on Linux.
   */
  static Subprocesses of(Path pidDir, Path codeDir) {
    return new Subprocesses(
        ProcessHandle.current()
            .descendants()
            .filter(
                process ->
                    Files.exists(pidDir.resolve(Long.toString(process.pid())))
                        || runsIn(process, codeDir))
            .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
            .distinct()
            .toList());
  }

  /**
   * Asks those that still run to end, and kills any that will not. It polls, since a future would
   * start one of the JDK's shared threads, which would keep the job's class loader for ever.
   */
  public void end() {
    found.forEach(ProcessHandle::destroy);
    long deadline = System.nanoTime() + GRACE.toNanos();
    while (found.stream().anyMatch(ProcessHandle::isAlive) && System.nanoTime() < deadline) {
      LockSupport.parkNanos(POLL.toNanos());
    }
    found.forEach(ProcessHandle::destroyForcibly);
  }

  private static boolean runsIn(ProcessHandle process, Path directory) {
    try {
      return Files.isSameFile(Path.of("/proc", Long.toString(process.pid()), "cwd"), directory);
    } catch (IOException goneOrNotLinux) {
      return false;
    }
  }
}
