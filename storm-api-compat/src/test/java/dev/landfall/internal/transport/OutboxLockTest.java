package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OutboxLockTest {
  private final OutboxLock lock = new OutboxLock();
  private long count;

  @Test
  void threadsThatReenterItLoseNoUpdate() throws InterruptedException {
    Runnable work =
        () -> {
          for (int i = 0; i < 200_000; i++) {
            lock.lock();
            long before = count;
            lock.lock();
            lock.unlock();
            count = before + 1;
            lock.unlock();
          }
        };
    List<Thread> threads = Stream.generate(() -> new Thread(work)).limit(6).toList();

    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }

    assertThat(count).isEqualTo(1_200_000);
  }

  @Test
  void itIsFreeOnlyAfterTheOutermostUnlock() {
    lock.lock();
    lock.lock();
    lock.unlock();
    assertThat(CompletableFuture.supplyAsync(lock::tryLock).join()).isFalse();

    lock.unlock();
    assertThat(CompletableFuture.supplyAsync(lock::tryLock).join()).isTrue();
    assertThat(lock.tryLock()).as("by the thread that held it before").isFalse();
  }

  @Test
  void aThreadThatWaitsKeepsItsInterrupt() throws Exception {
    var waiter =
        new FutureTask<>(
            () -> {
              Thread.currentThread().interrupt();
              lock.lock();
              return Thread.interrupted();
            });
    Thread thread = new Thread(waiter);

    lock.lock();
    thread.start();
    while (thread.getState() != Thread.State.TIMED_WAITING) {
      Thread.onSpinWait();
    }
    lock.unlock();

    assertThat(waiter.get()).isTrue();
  }
}
