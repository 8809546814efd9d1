package dev.landfall.internal.workarounds;

import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.utils.Utils;

/** Tells what an exception from user code really shows. */
public final class Causes {
  private Causes() {}

  /** A task that opens just after Ctrl-C cannot add a shutdown hook, as ShellBolt does. */
  public static boolean isExit(Throwable e) {
    return Throwables.getRootCause(e) instanceof IllegalStateException refusal
        && "Shutdown in progress".equals(refusal.getMessage())
        && refusal.getStackTrace()[0].getClassName().startsWith("java.lang.");
  }

  /** Adds the remedy to the error of a class that is too new for this JVM. */
  public static Throwable explained(Throwable e) {
    return Utils.exceptionCauseIsInstanceOf(UnsupportedClassVersionError.class, e)
        ? new IllegalStateException(
            "The topology has classes for a newer Java than %d, on which its tasks run. Run them on that Java, or build it for %1$d."
                .formatted(Runtime.version().feature()),
            e)
        : e;
  }

  public static boolean isOutOfMemory(Throwable e) {
    return Utils.exceptionCauseIsInstanceOf(OutOfMemoryError.class, e);
  }

  public static boolean isInterruption(Throwable e) {
    return Utils.exceptionCauseIsInstanceOf(InterruptedException.class, e)
        || (Utils.exceptionCauseIsInstanceOf(InterruptedIOException.class, e)
            && !Utils.exceptionCauseIsInstanceOf(SocketTimeoutException.class, e));
  }
}
