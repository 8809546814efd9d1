package dev.landfall.internal.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class FlushTimerTest implements Timers {
  private final Queue<Runnable> due = new ArrayDeque<>();
  private Error failure;
  private BooleanSupplier flush = () -> false;
  private final FlushTimer timer = new FlushTimer(this, () -> flush.getAsBoolean());

  @Test
  void itRunsWhileABatchIsOpenAndThenRestsUntilItIsWoken() {
    assertThat(due).isEmpty();
    timer.wake();
    flush = () -> true;
    pass(10);

    flush = () -> false;
    pass(1);
    assertThat(due).isEmpty();

    timer.wake();
    timer.wake();
    pass(2);
    assertThat(due).isEmpty();
  }

  @Test
  void anEmitBehindTheBackOfALastPassIsNotMissed() {
    timer.wake();
    pass(1);
    flush =
        () -> {
          timer.wake();
          return false;
        };

    pass(1);

    assertThat(due).hasSize(1);
  }

  @Test
  void aWakeThatHasThrownLeavesItToTheNextOne() {
    failure = new StackOverflowError();
    assertThatThrownBy(timer::wake).isSameAs(failure);
    failure = null;

    timer.wake();

    assertThat(due).hasSize(1);
  }

  private void pass(int times) {
    for (int i = 0; i < times; i++) {
      assertThat(due).hasSize(1);
      due.remove().run();
    }
  }

  @Override
  public void afterInRealTime(Duration delay, Runnable work) {
    if (failure != null) {
      throw failure;
    }
    due.add(work);
  }

  @Override
  public void every(Duration period, Runnable work) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void everyInRealTime(Duration period, Runnable work) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void runDue() {}

  @Override
  public void shutDown() {}
}
