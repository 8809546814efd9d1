package dev.landfall.testflink.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;

/** The POSIX signals with which a test ends, freezes and continues a daemon or a worker. */
public enum Signal {
  TERM,
  KILL,
  STOP,
  CONT;

  /** Signals that process alone, which must exist, and does not wait for the effect. */
  public void send(long pid) {
    if (!trySend(pid)) {
      throw new IllegalStateException("There is no process %d for SIG%s.".formatted(pid, this));
    }
  }

  boolean trySend(long pid) {
    if (pid <= 1) {
      throw new IllegalArgumentException(pid + " is not the id of a test's process.");
    }
    try {
      return new ProcessBuilder("bash", "-c", "kill -%s %d".formatted(this, pid))
              .redirectError(Redirect.DISCARD)
              .start()
              .onExit()
              .join()
              .exitValue()
          == 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
