package dev.landfall.testflink.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A JobManager or a TaskManager, and the file that holds both of its output streams. */
public final class Daemon {
  private static final Duration LIMIT = Duration.ofMinutes(3);

  private final Process process;
  private final Path logFile;

  /** What ran below the daemon at each signal, since an orphan is no longer a descendant. */
  private final Set<ProcessHandle> seenDescendants = ConcurrentHashMap.newKeySet();

  Daemon(Process process, Path logFile) {
    this.process = process;
    this.logFile = logFile;
  }

  public Process process() {
    return process;
  }

  public Path logFile() {
    return logFile;
  }

  public String log() throws IOException {
    // The last character may be half written, which Files.readString would refuse.
    return new String(Files.readAllBytes(logFile), UTF_8);
  }

  public List<ProcessHandle> descendants() {
    return process.descendants().toList();
  }

  /** Returns once the log has that text, and throws if the daemon ends without it. */
  public void awaitLog(String text) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (!log().contains(text)) {
      if (!process.isAlive() || System.nanoTime() - start > LIMIT.toNanos()) {
        throw new IllegalStateException(
            "%s does not say \"%s\":%n%s".formatted(logFile, text, log()));
      }
      Thread.sleep(50);
    }
  }

  /** Signals the daemon and none of its subprocesses, and does not wait for the effect. */
  public void signal(Signal signal) {
    seenDescendants.addAll(descendants());
    signal.send(process.pid());
  }

  /** Ends the daemon with signal 9, and leaves its subprocesses to notice that. */
  public void killAlone() {
    if (process.isAlive()) {
      // A frozen daemon cannot start a worker that the list would miss.
      Signal.STOP.trySend(process.pid());
      seenDescendants.addAll(descendants());
    }
    process.destroyForcibly().onExit().join();
  }

  /** Whether a process that ran below the daemon at a signal still runs. */
  boolean hasOrphans() {
    // One that has ended counts as alive until it is reaped, but has no command.
    return seenDescendants.stream()
        .anyMatch(each -> each.isAlive() && each.info().command().isPresent());
  }

  /** Ends the daemon, its subprocesses and its orphans with signal 9, as a lost machine would. */
  public void kill() {
    killAlone();
    seenDescendants.stream()
        .filter(ProcessHandle::isAlive)
        .flatMap(each -> Stream.concat(Stream.of(each), each.descendants()))
        .toList()
        .forEach(ProcessHandle::destroyForcibly);
  }
}
