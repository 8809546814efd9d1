package dev.landfall.internal.state;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.BatchRecord;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.shade.com.google.common.collect.Iterables;

/**
 * The engine's side of durable state. It applies the tasks' changes to tables that the engine
 * checkpoints, and tells each task when a checkpoint has them. An engine that goes back to a
 * checkpoint makes a new store, and has the tasks {@link StateClient#resend}. Not thread safe.
 */
public final class StateStore {
  private final Plan plan;
  private final Consumer<BatchRecord> replies;

  /** By task. A new store knows none, and takes the first that it sees. */
  private final Map<Integer, Long> sessions = new HashMap<>();

  /** By task, the part that must come next. Any other follows one that was lost. */
  private final Map<Integer, Integer> nextParts = new HashMap<>();

  /** The answers that are due when the next checkpoint completes, or one that has been taken. */
  private List<StateMessage> untaken = new ArrayList<>();

  private final NavigableMap<Long, List<StateMessage>> byCheckpoint = new TreeMap<>();

  public StateStore(Plan plan, Consumer<BatchRecord> replies) {
    this.plan = plan;
    this.replies = replies;
  }

  /**
   * Takes a record of one task.
   *
   * @param staged holds the parts of a message until its last, so that no checkpoint has half a
   *     commit
   * @return whether acks now wait for a checkpoint
   */
  public boolean receive(BatchRecord record, StateTable entries, StateTable staged)
      throws IOException {
    StateMessage message = StateMessage.parse(record);
    int task = message.task();
    if (message.kind() == StateMessage.Kind.LOAD) {
      sessions.put(task, message.session());
      message
          .answer(StateMessage.Kind.CONTENT)
          .sendWith(
              Iterables.transform(
                  entries.entries(), each -> new StoredEntry(each.getKey(), each.getValue())),
              replies);
      if (isDurable(task)) {
        replies.accept(message.answer(StateMessage.Kind.DURABLE).toRecord());
        return false;
      }
    } else if (!isInTurn(message)) {
      return false;
    } else if (message.isLast()) {
      apply(message, entries, staged);
    } else {
      if (message.part() == 0) {
        staged.clear();
      }
      staged.put(Integer.toString(message.part()), message.bytes());
      return false;
    }
    untaken.add(message.answer(StateMessage.Kind.DURABLE));
    return !plan.component(plan.executorOf(task).component()).isSpout();
  }

  /** Says that the tables, as they are now, go into that checkpoint. */
  public void onSnapshot(long checkpoint) {
    if (!untaken.isEmpty()) {
      byCheckpoint.put(checkpoint, untaken);
      untaken = new ArrayList<>();
    }
  }

  /** A completed checkpoint also has all that earlier ones would have had. */
  public void onComplete(long checkpoint) {
    Map<Long, List<StateMessage>> covered = byCheckpoint.headMap(checkpoint, true);
    List<StateMessage> due = covered.values().stream().flatMap(List::stream).toList();
    covered.clear();
    due.forEach(answer -> replies.accept(answer.toRecord()));
  }

  private boolean isDurable(int task) {
    return Stream.concat(untaken.stream(), byCheckpoint.values().stream().flatMap(List::stream))
        .noneMatch(answer -> answer.task() == task);
  }

  private boolean isInTurn(StateMessage message) {
    if (sessions.computeIfAbsent(message.task(), unused -> message.session())
        != message.session()) {
      return false;
    }
    Integer expected = nextParts.remove(message.task());
    boolean isInTurn = message.part() == 0 || Objects.equals(expected, message.part());
    if (isInTurn && !message.isLast()) {
      nextParts.put(message.task(), message.part() + 1);
    }
    return isInTurn;
  }

  private static void apply(StateMessage last, StateTable entries, StateTable staged)
      throws IOException {
    if (last.kind() == StateMessage.Kind.REPLACEMENT) {
      entries.clear();
    }
    DataInputStream in =
        StateMessage.join(
            IntStream.rangeClosed(0, last.part())
                .mapToObj(
                    part ->
                        part == last.part()
                            ? last.bytes()
                            : requireNonNull(staged.take(Integer.toString(part))))
                .iterator());
    for (StoredEntry entry = StoredEntry.readFrom(in);
        entry != null;
        entry = StoredEntry.readFrom(in)) {
      byte[] value = entry.value();
      if (value == null) {
        entries.remove(entry.key());
      } else {
        entries.put(entry.key(), value);
      }
    }
  }
}
