package dev.landfall.internal.executor;

import dev.landfall.internal.acking.Ids;
import dev.landfall.internal.acking.Tree;
import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.transport.AckBatch;
import dev.landfall.internal.transport.BatchWriter;
import dev.landfall.internal.workarounds.TridentMasterCollector;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.storm.hooks.info.SpoutAckInfo;
import org.apache.storm.hooks.info.SpoutFailInfo;
import org.apache.storm.spout.ISpout;
import org.apache.storm.spout.ISpoutOutputCollector;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.trident.topology.MasterBatchCoordinator;
import org.apache.storm.utils.Time;
import org.jspecify.annotations.Nullable;

/** One spout task's emits, and the calls of its {@code ack} and {@code fail}. */
final class SpoutCollector implements ISpoutOutputCollector {
  private final SpoutLoop loop;
  private final Task<ISpout> task;
  private final boolean hasAckers;
  private final SpoutOutputCollector forSpout;
  private final SplittableRandom random;

  /** Starts at random, so that a late ack for an earlier copy of the task matches no tree. */
  private long sequence;

  SpoutCollector(SpoutLoop loop, Task<ISpout> task, ExecutorContext context) {
    this.loop = loop;
    this.task = task;
    hasAckers = context.plan().hasAckers();
    random = context.services().newRandom();
    sequence = random.nextLong();
    forSpout =
        task.component instanceof MasterBatchCoordinator
            ? new TridentMasterCollector(this)
            : new SpoutOutputCollector(this);
  }

  /** Returns what the spout's {@code open} gets. */
  SpoutOutputCollector forSpout() {
    return forSpout;
  }

  @Override
  public List<Integer> emit(String streamId, List<Object> values, @Nullable Object messageId) {
    if (messageId == null || !hasAckers || task.isDiscarded()) {
      return send(null, streamId, values, messageId);
    }
    OutStream stream = task.stream(streamId, null);
    if (!stream.hasOneReceiver(values)) {
      return send(null, streamId, values, messageId);
    }
    int receiver = sendToOne(stream, values, messageId);
    List<Integer> receivers = new ArrayList<>(1);
    receivers.add(receiver);
    return receivers;
  }

  @Override
  public void emitDirect(
      int taskId, String streamId, List<Object> values, @Nullable Object messageId) {
    send(taskId, streamId, values, messageId);
  }

  @Override
  public long getPendingCount() {
    return loop.pendingCount();
  }

  @Override
  public void flush() {
    task.outbox.flush();
  }

  @Override
  public void reportError(Throwable error) {
    task.reportError(error);
  }

  void acked(Tree tree) {
    Long latency = latency(tree);
    if (latency != null) {
      tree.counts().ackLatency().sample(latency);
    }
    acked(tree.messageId(), tree.counts(), latency);
  }

  void failed(Tree tree) {
    if (task.isDebug) {
      task.debug("is told that this failed:", tree.messageId());
    }
    tree.counts().failed++;
    task.component.fail(tree.messageId());
    new SpoutFailInfo(tree.messageId(), task.id, latency(tree)).applyOn(task.context);
  }

  private void acked(Object messageId, Counts counts, @Nullable Long latency) {
    if (task.isDebug) {
      task.debug("is told that this was acked:", messageId);
    }
    counts.acked++;
    task.component.ack(messageId);
    if (forSpout instanceof TridentMasterCollector master) {
      master.release();
    }
    if (task.hasHooks()) {
      new SpoutAckInfo(messageId, task.id, latency).applyOn(task.context);
    }
  }

  private List<Integer> send(
      @Nullable Integer directTask,
      String streamId,
      List<Object> values,
      @Nullable Object messageId) {
    if (task.isDiscarded()) {
      return List.of();
    }
    OutStream stream = task.stream(streamId, directTask);
    List<Integer> receivers;
    task.outbox.lock();
    try {
      loop.countEmit();
      receivers = stream.route(values, directTask);
      if (messageId != null && hasAckers) {
        track(stream, receivers, values, messageId);
      } else {
        for (int i = 0; i < receivers.size(); i++) {
          stream.add(receivers.get(i), values);
        }
      }
    } finally {
      task.outbox.unlock();
    }
    if (messageId != null && !hasAckers) {
      acked(messageId, stream.counts, 0L);
    }
    return receivers;
  }

  /** Sends the usual emit, which is tracked and has one receiver, and returns that task. */
  private int sendToOne(OutStream stream, List<Object> values, Object messageId) {
    task.outbox.lock();
    try {
      loop.countEmit();
      int receiver = stream.routeToOne(values);
      long root = Ids.root(task.id, sequence++);
      loop.track(root, messageId, stream.counts, addCopy(stream, receiver, values, root));
      return receiver;
    } finally {
      task.outbox.unlock();
    }
  }

  /** Returns the XOR of the edges that it has added to the tree. */
  private long addCopy(OutStream stream, int receiver, List<Object> values, long root) {
    BatchWriter writer = stream.add(receiver, values);
    if (writer == null) {
      return 0;
    }
    long edge = random.nextLong();
    writer.anchor(root, edge);
    return writer.edgesOfCopies(edge);
  }

  private void track(
      OutStream stream, List<Integer> receivers, List<Object> values, Object messageId) {
    long root = Ids.root(task.id, sequence++);
    long edges = 0;
    for (int i = 0; i < receivers.size(); i++) {
      edges ^= addCopy(stream, receivers.get(i), values, root);
    }
    loop.track(root, messageId, stream.counts, edges);
    if (receivers.isEmpty()) {
      task.outbox.report(AckBatch.Kind.ACK, root, 0); // Complete, but ack must not run inside emit.
    }
  }

  private static @Nullable Long latency(Tree tree) {
    return tree.sampledAtMillis() == 0 ? null : Time.deltaMs(tree.sampledAtMillis());
  }
}
