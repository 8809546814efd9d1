package dev.landfall.internal.state;

import dev.landfall.internal.transport.BatchRecord;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.apache.storm.shade.com.google.common.collect.Iterators;
import org.jspecify.annotations.Nullable;

/**
 * All durable state of one task, which outlasts the task's copies in this JVM. One set of changes
 * at a time is on its way to the store. Later commits gather behind it, and so do the acks that
 * depend on them. Thread safe.
 */
public final class TaskState {
  /** Changes, by their key in the store, and the acks that wait for them. */
  private static final class Delta {
    final Map<String, StoredEntry> entries = new HashMap<>();
    final List<Runnable> acks = new ArrayList<>();
    boolean replacesAll;

    boolean hasChanges() {
      return replacesAll || !entries.isEmpty();
    }

    void append(Delta later) {
      entries.putAll(later.entries);
      acks.addAll(later.acks);
    }
  }

  private final int task;
  private final Consumer<BatchRecord> store;
  private final Runnable wake;
  private final Queue<List<Runnable>> dueAcks = new ConcurrentLinkedQueue<>();

  /** By namespace. */
  private final Map<String, DurableKeyValueState<Object, Object>> opened =
      new ConcurrentHashMap<>();

  private final Map<String, List<StoredEntry>> unopened = new ConcurrentHashMap<>();

  private final Deque<byte[]> content = new ArrayDeque<>();
  private long session;
  private long sequence;

  /** Has the commits of the call that the task is in, which may be of several namespaces. */
  private Delta open = new Delta();

  private Delta unsent = new Delta();

  /** At first it stands for the load, which may have brought changes that no checkpoint has yet. */
  private @Nullable Delta inFlight = new Delta();

  private volatile boolean isLoaded;
  private volatile boolean needsSeal;
  private volatile boolean hasOutrunStore;
  private volatile Long rollbacks = 0L;

  TaskState(int task, Consumer<BatchRecord> store, Runnable wake) {
    this.task = task;
    this.store = store;
    this.wake = wake;
  }

  public boolean isLoaded() {
    return isLoaded;
  }

  /** How often a rollback has undone changes. It is boxed, since each tuple is marked with it. */
  public Long rollbacks() {
    return rollbacks;
  }

  /**
   * Runs an ack now, or from {@link #runDueAcks} once all that has been committed so far is
   * durable.
   */
  public void whenDurable(Runnable ack) {
    synchronized (this) {
      if (inFlight != null || open.hasChanges() || hasOutrunStore) {
        open.acks.add(ack);
        needsSeal = true;
        return;
      }
    }
    ack.run();
  }

  public void runDueAcks() {
    for (List<Runnable> acks = dueAcks.poll(); acks != null; acks = dueAcks.poll()) {
      acks.forEach(Runnable::run);
    }
  }

  /** Says that a call of the task has returned, so that its commits may go to the store as one. */
  public void seal() {
    if (!needsSeal) {
      return;
    }
    needsSeal = false;
    // Outside the lock, which a namespace takes while it holds its own.
    List<StoredEntry> all = hasOutrunStore ? committedEntries() : null;
    synchronized (this) {
      if (all != null) {
        hasOutrunStore = false;
        unsent.replacesAll = true;
        all.forEach(entry -> unsent.entries.put(entry.key(), entry));
      }
      unsent.append(open);
      open = new Delta();
      sendNext();
    }
  }

  /** Returns a namespace, which the first call fills with what was loaded. */
  DurableKeyValueState<Object, Object> open(String namespace, StateCodec codec) {
    parseContent();
    DurableKeyValueState<Object, Object> state =
        opened.computeIfAbsent(
            namespace,
            unused ->
                new DurableKeyValueState<>(
                    namespace, unopened.getOrDefault(namespace, List.of()), codec, this));
    unopened.remove(namespace);
    return state;
  }

  synchronized void onCommit(List<StoredEntry> changes) {
    changes.forEach(entry -> open.entries.put(entry.key(), entry));
    needsSeal = true;
  }

  synchronized void onRollback() {
    rollbacks = rollbacks + 1;
  }

  synchronized void resend() {
    if (!isLoaded) {
      session = ThreadLocalRandom.current().nextLong();
      content.clear();
      store.accept(StateMessage.of(StateMessage.Kind.LOAD, task, session, 0).toRecord());
    } else if (inFlight != null && sequence == 0) {
      // The store may have gone back to before what it has given this task.
      inFlight = null;
      hasOutrunStore = true;
      needsSeal = true;
    } else if (inFlight != null) {
      send(inFlight);
    }
  }

  synchronized void receive(StateMessage message) {
    if (message.session() != session) {
      return;
    }
    if (message.kind() == StateMessage.Kind.CONTENT) {
      // A part that is out of turn follows a loss, and so a resend follows too.
      if (!isLoaded && message.part() == content.size()) {
        content.add(message.bytes());
        isLoaded = message.isLast();
      }
    } else if (isLoaded && inFlight != null && message.sequence() == sequence) {
      dueAcks.add(inFlight.acks);
      inFlight = null;
      sendNext();
    }
    wake.run();
  }

  private void sendNext() {
    if (inFlight != null || hasOutrunStore) {
      return;
    }
    Delta next = unsent;
    unsent = new Delta();
    if (next.hasChanges()) {
      inFlight = next;
      sequence++;
      send(next);
    } else if (!next.acks.isEmpty()) {
      dueAcks.add(next.acks);
      wake.run();
    }
  }

  private void send(Delta delta) {
    StateMessage.of(
            delta.replacesAll ? StateMessage.Kind.REPLACEMENT : StateMessage.Kind.CHANGES,
            task,
            session,
            sequence)
        .sendWith(delta.entries.values(), store);
  }

  private List<StoredEntry> committedEntries() {
    parseContent();
    List<StoredEntry> all = new ArrayList<>();
    unopened.values().forEach(all::addAll);
    opened.values().forEach(state -> all.addAll(state.committedEntries()));
    return all;
  }

  private synchronized void parseContent() {
    if (content.isEmpty()) {
      return;
    }
    try (DataInputStream in = StateMessage.join(Iterators.consumingIterator(content.iterator()))) {
      for (StoredEntry entry = StoredEntry.readFrom(in);
          entry != null;
          entry = StoredEntry.readFrom(in)) {
        unopened.computeIfAbsent(entry.namespace(), unused -> new ArrayList<>()).add(entry);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
