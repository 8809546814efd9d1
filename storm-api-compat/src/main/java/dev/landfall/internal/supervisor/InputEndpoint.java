package dev.landfall.internal.supervisor;

import dev.landfall.internal.link.Connection;
import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.link.RecordSender;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.BatchRecord;
import java.io.IOException;
import java.util.function.BooleanSupplier;

/** Takes batch records from the engine to a worker. While the worker has no process, they wait. */
public final class InputEndpoint extends Endpoint {
  private static final long WAIT_NANOS = 1_000_000;

  /** What a subtask does while it waits. */
  public interface Meanwhile {
    void run() throws InterruptedException;
  }

  private final Plan plan;
  private final BooleanSupplier isEnding;
  private volatile Runnable onRecord = () -> {};

  InputEndpoint(Plan plan, LinkId id, int subtask, Runnable onChange, BooleanSupplier isEnding) {
    super(id, subtask, onChange);
    this.plan = plan;
    this.isEnding = isEnding;
  }

  /**
   * Holds the subtask up while the worker is behind, unless the topology is ending. A subtask that
   * also takes the component's output must do that {@code meanwhile}, or the two would wait for
   * each other. Nothing else may hold the record, since its array is used again.
   */
  public void receive(BatchRecord record, Meanwhile meanwhile) throws InterruptedException {
    while (!queue.offer(record, WAIT_NANOS) && !isEnding.getAsBoolean()) {
      meanwhile.run();
    }
    onRecord.run();
  }

  @Override
  void carry(Connection connection, int worker) throws IOException, InterruptedException {
    boolean hasReceivers =
        !id.isOfComponent()
            || plan.component(id.component()).executors().stream()
                .anyMatch(each -> each.worker() == worker);
    RecordSender own =
        new RecordSender(
            connection,
            () -> {
              BatchRecord record = queue.poll();
              while (record != null && !(hasReceivers && isFor(record, worker))) {
                record = queue.poll();
              }
              return record;
            });
    ifCurrent(() -> onRecord = own::signal);
    own.run();
  }

  /** A broadcast also reaches the sender's worker, whose tasks have got it by reference. */
  private boolean isFor(BatchRecord record, int worker) {
    return record.task() == BatchRecord.EVERY_TASK
        ? plan.executors().get(record.sender()).worker() != worker
        : plan.executorOf(record.task()).worker() == worker;
  }
}
