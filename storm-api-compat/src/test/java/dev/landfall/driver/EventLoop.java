package dev.landfall.driver;

import java.time.Duration;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** The simulated clock, the seeded randomness, and the one thread on which everything runs. */
final class EventLoop {
  private record Event(long dueNanos, long number, Runnable work) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return dueNanos != other.dueNanos
          ? Long.compare(dueNanos, other.dueNanos)
          : Long.compare(number, other.number);
    }
  }

  final SplittableRandom random;
  private final Queue<Event> events = new PriorityQueue<>();
  private long nanos;
  private long scheduled;

  EventLoop(long seed) {
    random = new SplittableRandom(seed);
  }

  long nanoTime() {
    return nanos;
  }

  void after(long delayNanos, Runnable work) {
    events.add(new Event(nanos + delayNanos, scheduled++, work));
  }

  /** The random delay is what makes each seed interleave the executors in its own way. */
  void soon(Runnable work) {
    after(random.nextLong(1_000, 40_000), work);
  }

  /** Runs all that falls due within {@code time}, in order, but stops early once {@code isDone}. */
  void run(Duration time, BooleanSupplier isDone) {
    long end = nanos + time.toNanos();
    while (!isDone.getAsBoolean()) {
      if (events.isEmpty() || events.peek().dueNanos() > end) {
        nanos = end;
        return;
      }
      Event next = events.remove();
      nanos = next.dueNanos();
      next.work().run();
    }
  }
}
