package dev.landfall.internal.state;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.landfall.internal.plan.DurableState;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.BatchRecord;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The tasks with durable state that run in this JVM, and their channel to the {@link StateStore}.
 * Thread safe.
 */
public final class StateClient {
  private final Set<Integer> durableTasks;
  private final Map<Integer, TaskState> states = new ConcurrentHashMap<>();
  private volatile Consumer<BatchRecord> store = lost -> {};

  public StateClient(Plan plan) {
    durableTasks =
        DurableState.componentsOf(plan).stream()
            .flatMap(each -> each.tasks().stream())
            .collect(toSet());
  }

  public boolean hasDurableTasks() {
    return !durableTasks.isEmpty();
  }

  /**
   * Sets the channel, which must not block, and must keep the order of the records that it does not
   * lose.
   */
  public void connect(Consumer<BatchRecord> channel) {
    store = channel;
    resend();
  }

  /**
   * Call it when the channel is whole again after it may have lost records, or the store is new.
   */
  public void resend() {
    states.values().forEach(TaskState::resend);
  }

  public void receive(BatchRecord record) {
    TaskState state = states.get(record.task());
    if (state != null) {
      state.receive(StateMessage.parse(record));
    }
  }

  /**
   * Returns a task's state, if that is durable. The first call begins to load it.
   *
   * @param wake is run when the state has been loaded, and when acks may leave
   */
  public Optional<TaskState> stateOf(int task, Runnable wake) {
    if (!durableTasks.contains(task)) {
      return Optional.empty();
    }
    TaskState fresh = new TaskState(task, record -> store.accept(record), wake);
    TaskState known = states.putIfAbsent(task, fresh);
    if (known == null) {
      fresh.resend();
    }
    return Optional.of(requireNonNullElse(known, fresh));
  }
}
