package dev.landfall.internal.workarounds;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.apache.storm.spout.ISpoutOutputCollector;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.trident.topology.MasterBatchCoordinator;
import org.jspecify.annotations.Nullable;

/**
 * The collector of Trident's master, which announces a transaction's success before it stores the
 * next id. At that announcement the emitters forget where the transaction began, so a master that
 * dies in between would have them replay it from too far back. The announcement therefore waits,
 * with all that follows it, until the master's {@code ack} has returned.
 */
public final class TridentMasterCollector extends SpoutOutputCollector {
  private final Queue<Runnable> held = new ArrayDeque<>();

  public TridentMasterCollector(ISpoutOutputCollector delegate) {
    super(delegate);
  }

  @Override
  public List<Integer> emit(String streamId, List<Object> values, @Nullable Object messageId) {
    if (held.isEmpty() && !streamId.equals(MasterBatchCoordinator.SUCCESS_STREAM_ID)) {
      return super.emit(streamId, values, messageId);
    }
    held.add(() -> super.emit(streamId, values, messageId));
    return List.of(); // The master ignores the result.
  }

  public void release() {
    while (!held.isEmpty()) {
      held.remove().run();
    }
  }
}
