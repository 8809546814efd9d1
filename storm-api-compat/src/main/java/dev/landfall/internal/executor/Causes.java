package dev.landfall.internal.executor;

import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.utils.Utils;

/** Tells which exceptions from user code only show that it is being stopped. */
final class Causes {
  private Causes() {}

  /** A task that opens just after Ctrl-C cannot add a shutdown hook, as ShellBolt does. */
  static boolean isExit(Throwable e) {
    return Throwables.getRootCause(e) instanceof IllegalStateException refusal
        && "Shutdown in progress".equals(refusal.getMessage())
        && refusal.getStackTrace()[0].getClassName().startsWith("java.lang.");
  }

  static boolean isInterruption(Throwable e) {
    return Utils.exceptionCauseIsInstanceOf(InterruptedException.class, e)
        || (Utils.exceptionCauseIsInstanceOf(InterruptedIOException.class, e)
            && !Utils.exceptionCauseIsInstanceOf(SocketTimeoutException.class, e));
  }
}
