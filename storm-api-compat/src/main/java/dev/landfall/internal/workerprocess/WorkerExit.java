package dev.landfall.internal.workerprocess;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.link.ControlLink;
import dev.landfall.internal.link.ControlMessage;
import dev.landfall.internal.link.Daemons;
import dev.landfall.internal.link.Launch;
import dev.landfall.internal.link.WorkerLimits;
import dev.landfall.internal.runtime.HostedRun;
import dev.landfall.internal.secrets.Redaction;
import dev.landfall.internal.workarounds.Causes;
import dev.landfall.internal.worker.Folders;
import dev.landfall.internal.worker.Subprocesses;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The end of a worker process, whatever causes it. The tasks are closed, then the JVM's shutdown
 * hooks run, and at the time limit the JVM halts. Thread safe.
 */
final class WorkerExit {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerExit.class);

  /** The part of a limit that the tasks may take. The rest is for the shutdown hooks. */
  private static final double SHARE_OF_TASKS = 0.8;

  private static final int FAILED = 1;

  /** {@code status} is empty if the JVM is exiting already. */
  private record Ending(
      long beganAtNanos, Duration limit, OptionalInt status, @Nullable String crash) {
    Ending(Duration limit, OptionalInt status, @Nullable String crash) {
      this(System.nanoTime(), limit, status, crash);
    }

    /**
     * It counts from the same moment as the halt, so that no delay comes out of the hooks' time.
     */
    Duration leftForTasks() {
      return Duration.ofNanos((long) (SHARE_OF_TASKS * (double) limit.toNanos()))
          .minusNanos(System.nanoTime() - beganAtNanos);
    }
  }

  private final Launch launch;
  private final WorkerLimits limits;
  private final HostedRun run;
  private final WorkerServices services;
  private final ControlLink supervisor;
  private final CompletableFuture<Ending> ending = new CompletableFuture<>();
  private final CompletableFuture<Void> tasksClosed = new CompletableFuture<>();
  private final CompletableFuture<Void> halt = new CompletableFuture<>();
  private volatile boolean isOrphan;

  WorkerExit(
      Launch launch,
      WorkerLimits limits,
      HostedRun run,
      WorkerServices services,
      ControlLink supervisor) {
    this.launch = launch;
    this.limits = limits;
    this.run = run;
    this.services = services;
    this.supervisor = supervisor;
  }

  /** Makes each failure in this JVM end it, as on Storm. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback handles its own failures.
  void install() {
    Thread.setDefaultUncaughtExceptionHandler(this::onUncaught);
    run.state()
        .failure()
        .thenAccept(
            failure ->
                crash(requireNonNull(failure.getMessage()), requireNonNull(failure.getCause())));
    Runtime.getRuntime().addShutdownHook(new Thread(this::onJvmExit, "landfall-worker-exit"));
    Daemons.start(
        "worker-halt",
        () -> {
          halt.join();
          try {
            removeWhatNoSupervisorWill();
          } finally {
            Runtime.getRuntime().halt(FAILED);
          }
        });
  }

  void stop(Duration limit) {
    end(new Ending(limit, OptionalInt.of(0), null));
  }

  /** The TaskManager has gone. */
  void orphan() {
    isOrphan = true;
    run.setSuspended(true);
    end(new Ending(Launch.LIMIT_WITHOUT_TASK_MANAGER, OptionalInt.of(FAILED), null));
  }

  /** Is the rest of the main thread's life. */
  void awaitAndExit() {
    Ending chosen = ending.join();
    try {
      if (chosen.crash() != null) {
        run.state().end(); // Nothing is left to drain.
        report(chosen.crash());
      }
      run.setActive(false);
      services.shutDownWithin(
          chosen.leftForTasks(), () -> run.shutDown(HostedRun.DRAIN_AFTER_KILL));
    } finally {
      tasksClosed.complete(null);
      chosen.status().ifPresent(System::exit);
    }
  }

  /** The first ending counts, but a later one may bring the halt forward. */
  private void end(Ending next) {
    ending.complete(next);
    CompletableFuture.delayedExecutor(next.limit().toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(() -> halt.complete(null));
  }

  private void onUncaught(Thread thread, Throwable thrown) {
    try {
      if (!Causes.isOutOfMemory(thrown)) {
        Utils.handleWorkerUncaughtException(thrown); // It returns if Storm would go on.
        return;
      }
    } catch (Error fatal) {
      LOG.error("The thread {} has died", thread.getName(), thrown);
    }
    crash("The thread " + thread.getName() + " has died", thrown);
  }

  /** Without memory no cleanup can be trusted, so the JVM halts at once, as on Storm. */
  private void crash(String where, Throwable cause) {
    if (Causes.isOutOfMemory(cause)) {
      try {
        report(where + ": " + cause);
      } finally {
        Runtime.getRuntime().halt(FAILED);
      }
    } else if (!ending.isDone()) {
      end(
          new Ending(
              limits.afterCrash(),
              OptionalInt.of(FAILED),
              where + ": " + Throwables.getStackTraceAsString(cause)));
    }
  }

  private void onJvmExit() {
    if (!ending.isDone()) {
      end(new Ending(limits.afterCrash(), OptionalInt.empty(), causeOfExit()));
    }
    tasksClosed.join();
    removeWhatNoSupervisorWill();
  }

  private void removeWhatNoSupervisorWill() {
    if (isOrphan) {
      new Subprocesses(ProcessHandle.current().descendants().toList()).end();
      launch.endSubprocesses();
      Folders.remove(launch.sockets());
      Folders.remove(launch.folder().root());
    }
  }

  private static String causeOfExit() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(
            stack ->
                Stream.of(stack)
                    .dropWhile(frame -> !isExit(frame))
                    .dropWhile(WorkerExit::isExit)
                    .limit(1))
        .findFirst()
        .map(caller -> "System.exit was called at " + caller.toString().replaceFirst("^.*/", ""))
        .orElse("A signal has ended it");
  }

  private static boolean isExit(StackTraceElement frame) {
    return frame.getMethodName().equals("exit")
        && Set.of("java.lang.Runtime", "java.lang.System").contains(frame.getClassName());
  }

  private void report(String crash) {
    try {
      supervisor.sendNow(
          new ControlMessage.Crash(
              Redaction.apply(crash), run.state().stats().snapshot(List.of())));
    } catch (IOException e) {
      LOG.debug("The supervisor has gone", e);
    }
  }
}
