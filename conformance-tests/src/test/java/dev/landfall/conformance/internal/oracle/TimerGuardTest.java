package dev.landfall.conformance.internal.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.storm.StormTimer;
import org.apache.storm.daemon.worker.WorkerState;
import org.junit.jupiter.api.Test;
import org.objenesis.ObjenesisStd;

class TimerGuardTest {
  /** Without the guard, Storm ends this JVM with status 20. */
  @Test
  void aWorkersTimerThatFailsEndsOnlyItselfAlsoAfterLoggingIsConfiguredAgain() throws Exception {
    TimerGuard.install();
    LoggerContext.getContext(false).reconfigure();
    Method factory = WorkerState.class.getDeclaredMethod("mkHaltingTimer", String.class);
    factory.setAccessible(true);
    var timer =
        (StormTimer) factory.invoke(new ObjenesisStd().newInstance(WorkerState.class), "timer");
    CompletableFuture<Throwable> end = new CompletableFuture<>();

    timer.schedule(
        0,
        () -> {
          Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> end.complete(e));
          throw new IllegalStateException("This test fails the timer on purpose");
        });

    assertThat(end.get(1, TimeUnit.MINUTES)).hasMessage("A worker's timer ends only itself");
  }
}
