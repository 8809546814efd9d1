package dev.landfall.cli.internal.process;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** Ends the process with the command's status, whatever the user's {@code main} has asked for. */
public final class Exit {
  private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();

  private Exit() {}

  public static void with(int status) {
    ScratchFolder.remove();
    STATUS.complete(status);
    System.exit(status);
  }

  /**
   * Makes a {@code System.exit} of the user's main wait until the command has ended. A signal still
   * ends the process at once. The result completes when {@code System.exit} has been called.
   */
  public static CompletableFuture<?> hold() {
    CompletableFuture<Boolean> called = new CompletableFuture<>();
    CommandEnvironment.current()
        .addShutdownHook(
            new Thread(
                () -> {
                  if (STATUS.isDone() || isCalled()) {
                    called.complete(true);
                    Runtime.getRuntime().halt(STATUS.join());
                  }
                  ScratchFolder.remove();
                }));
    return called;
  }

  /**
   * Tells {@code System.exit} from a signal, which starts the shutdown without passing through
   * {@code Runtime}.
   */
  private static boolean isCalled() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(
            frame ->
                frame.getClassName().equals(Runtime.class.getName())
                    && frame.getMethodName().equals("exit"));
  }
}
