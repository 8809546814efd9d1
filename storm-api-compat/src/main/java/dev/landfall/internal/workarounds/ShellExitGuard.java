package dev.landfall.internal.workarounds;

import java.util.Set;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.task.ShellBolt;

/**
 * Storm's shell components report the death of their subprocess from a thread of their own, and
 * then call {@code System.exit}. That report is the one place to stop them.
 */
public final class ShellExitGuard {
  private static final Set<String> SHELLS =
      Set.of(ShellBolt.class.getName(), ShellSpout.class.getName());

  private ShellExitGuard() {}

  /** Whether the caller is such a report. */
  public static boolean isBeingReported() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame ->
                        frame.getMethodName().equals("die")
                            && SHELLS.contains(frame.getClassName())));
  }

  /** Returns what to throw to end the reporting thread, quietly and before it can exit. */
  public static Error endOfThread() {
    Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> {});
    return new Error("The subprocess of a shell component has died");
  }
}
