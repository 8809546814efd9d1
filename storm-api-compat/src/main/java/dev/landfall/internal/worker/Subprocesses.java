package dev.landfall.internal.worker;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The subprocesses of one worker, with their own children. */
public record Subprocesses(List<ProcessHandle> found) {
  private static final Duration GRACE = Duration.ofSeconds(1);
  private static final Duration POLL = Duration.ofMillis(10);

  /**
   * Finds them now: once a parent has ended, nothing shows that its children are ours. The protocol
   * has each write a file named by its pid. One that hangs before that is known by its working
   * directory, on Linux.
   */
  public static Subprocesses of(Path pidDir, Path codeDir) {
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
   * Finds the other processes whose environment has that entry, as all have that stem from a worker
   * process. Unlike their parent, it still shows once the worker has ended. Only Linux tells it.
   */
  public static Subprocesses withEnvironment(String name, String value) {
    return new Subprocesses(
        ProcessHandle.allProcesses()
            .filter(process -> process.pid() != ProcessHandle.current().pid())
            .filter(process -> environmentOf(process).contains(name + "=" + value))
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

  private static String environmentOf(ProcessHandle process) {
    try {
      return Files.readString(
          Path.of("/proc", Long.toString(process.pid()), "environ"), StandardCharsets.ISO_8859_1);
    } catch (IOException goneOrNotOursOrNotLinux) {
      return "";
    }
  }

  private static boolean runsIn(ProcessHandle process, Path directory) {
    try {
      return Files.isSameFile(Path.of("/proc", Long.toString(process.pid()), "cwd"), directory);
    } catch (IOException goneOrNotLinux) {
      return false;
    }
  }
}
