package dev.landfall.internal.supervisor;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.link.Connection;
import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.link.RecordReceiver;
import dev.landfall.internal.transport.BatchRecord;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes batch records from a worker to the engine. */
public final class OutputEndpoint extends Endpoint {
  private final Runnable onReady;

  OutputEndpoint(LinkId id, int subtask, Runnable onChange, Runnable onReady) {
    super(id, subtask, onChange);
    this.onReady = onReady;
  }

  /** Returns the next batch record, waiting up to {@code nanos} for one. */
  public @Nullable BatchRecord poll(long nanos) throws InterruptedException {
    return queue.poll(nanos);
  }

  /** Hands the engine the batch records that wait now, in order. */
  public void ship(Consumer<BatchRecord> engine) {
    for (int left = queue.size(); left > 0; left--) {
      engine.accept(requireNonNull(queue.poll()));
    }
  }

  @Override
  void carry(Connection connection, int worker) throws IOException, InterruptedException {
    try (RecordReceiver records = new RecordReceiver(connection)) {
      while (queue.offer(records.read(), Long.MAX_VALUE)) {
        onReady.run();
      }
    }
  }
}
