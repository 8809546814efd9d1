package dev.landfall.internal.transport;

import dev.landfall.internal.routing.Load;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * How full the queues of a run are: exactly for tasks in this JVM, and as last reported for the
 * others. Thread safe.
 */
public final class QueueLoads {
  /** How old a survey may be while another JVM still acts on it. */
  private static final long DELAY_NANOS = Duration.ofSeconds(2).toNanos();

  private record RemoteLoads(Map<Integer, Load> loads, long atNanos) {}

  private record Mark(long executed, long atNanos) {}

  private final Inboxes inboxes;
  private final LongSupplier nanos;
  private final Map<Integer, Mark> marks = new HashMap<>();
  private final Map<Integer, Double> paces = new HashMap<>();
  private volatile RemoteLoads remote = new RemoteLoads(Map.of(), 0);

  QueueLoads(Inboxes inboxes, LongSupplier nanos) {
    this.inboxes = inboxes;
    this.nanos = nanos;
  }

  public Load of(int task) {
    if (inboxes.holds(task)) {
      return Load.exactly(inboxes.inboxOf(task).load());
    }
    RemoteLoads last = remote;
    return nanos.getAsLong() - last.atNanos() > DELAY_NANOS
        ? Load.UNKNOWN
        : last.loads().getOrDefault(task, Load.UNKNOWN);
  }

  /**
   * Returns the loads of tasks in this JVM, to be sent to the other JVMs. The lower bound leaves
   * out what a task will have executed by the time a sender acts on it, so that no idle task is
   * passed over.
   */
  public synchronized Map<Integer, Load> survey(List<Integer> tasks) {
    Map<Integer, Load> loads = new HashMap<>();
    for (int task : tasks) {
      Inbox inbox = inboxes.inboxOf(task);
      double load = inbox.load();
      double waiting = Math.max(1, Math.min(inbox.backlog(), inboxes.capacity()));
      loads.put(task, new Load(load * Math.max(0, waiting - pace(task)) / waiting, load));
    }
    return loads;
  }

  /** Takes the surveys of all JVMs. */
  public void update(Map<Integer, Load> loads) {
    remote = new RemoteLoads(loads, nanos.getAsLong());
  }

  /** Returns how many tuples the task has lately executed in the time of the delay. */
  private double pace(int task) {
    Mark now = new Mark(inboxes.inboxOf(task).executed(), nanos.getAsLong());
    Mark then = marks.computeIfAbsent(task, unused -> now);
    long span = now.atNanos() - then.atNanos();
    // A short span would give a pace that is mostly chance.
    if (span >= DELAY_NANOS / 4) {
      paces.put(task, (double) (now.executed() - then.executed()) * DELAY_NANOS / (double) span);
      marks.put(task, now);
    }
    return paces.getOrDefault(task, Double.POSITIVE_INFINITY);
  }
}
