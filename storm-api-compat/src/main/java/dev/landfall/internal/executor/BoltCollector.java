package dev.landfall.internal.executor;

import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.state.TaskState;
import dev.landfall.internal.transport.AckBatch;
import dev.landfall.internal.transport.BatchWriter;
import dev.landfall.internal.transport.Outbox;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.storm.hooks.info.BoltAckInfo;
import org.apache.storm.hooks.info.BoltFailInfo;
import org.apache.storm.spout.CheckPointState;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.IOutputCollector;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.TupleUtils;
import org.jspecify.annotations.Nullable;

/** One bolt task's emits, acks and fails. Any thread may call it. */
final class BoltCollector implements IOutputCollector {
  private static final int NOT_SENT = 0;

  private final Task<IBolt> task;
  private final InStreams inputs;
  private final TupleFactory tuples;
  private final Outbox outbox;
  private final boolean hasAckers;
  private final SplittableRandom random;
  private final RunState state;

  /**
   * Storm ignores the fail of an untracked tuple, but the owner of a native program would expect a
   * replay.
   */
  private volatile boolean warnsOfLostFail;

  BoltCollector(Task<IBolt> task, InStreams inputs, TupleFactory tuples, ExecutorContext context) {
    this.tuples = tuples;
    this.task = task;
    this.inputs = inputs;
    hasAckers = context.plan().hasAckers();
    random = context.services().newRandom();
    warnsOfLostFail = context.state().mode().isEmbedded();
    outbox = task.outbox;
    state = context.state();
  }

  /**
   * Returns what the bolt's {@code prepare} gets. It spares the usual emit a list of one anchor.
   */
  OutputCollector forBolt() {
    return new OutputCollector(this) {
      @Override
      public List<Integer> emit(String streamId, Tuple anchor, List<Object> values) {
        int receiver = sendToOne(streamId, anchor, values);
        if (receiver == NOT_SENT) {
          return super.emit(streamId, anchor, values);
        }
        List<Integer> receivers = new ArrayList<>(1);
        receivers.add(receiver);
        return receivers;
      }
    };
  }

  @Override
  public List<Integer> emit(
      String streamId, @Nullable Collection<Tuple> anchors, List<Object> values) {
    return send(null, streamId, anchors, values);
  }

  @Override
  public void emitDirect(
      int taskId, String streamId, @Nullable Collection<Tuple> anchors, List<Object> values) {
    send(taskId, streamId, anchors, values);
  }

  /**
   * Notes in a tuple how often the state had been rolled back when it came. No other field of it is
   * free.
   */
  static void markRollbacks(TupleImpl input, TaskState durable) {
    input.setExecuteSampleStartTime(durable.rollbacks());
  }

  @Override
  public void ack(Tuple input) {
    if (!hasAckers || task.isDiscarded()) {
      return;
    }
    TaskState durable = task.durable;
    if (durable == null) {
      ackNow(input);
    } else if (durable.rollbacks().equals(((TupleImpl) input).getExecuteSampleStartTime())
        || CheckpointSpout.isCheckpoint(input)) {
      durable.whenDurable(() -> ackNow(input));
    } else {
      // The bolt has held it through a rollback, as a window does, so its effect may be gone.
      fail(input);
    }
  }

  @Override
  public void fail(Tuple input) {
    if (warnsOfLostFail
        && input.getMessageId().getAnchors().isEmpty()
        && !TupleUtils.isTick(input)) {
      warnsOfLostFail = false;
      task.reportError(
          new IllegalStateException(
              "The bolt failed a tuple that nothing tracks, so it is not replayed. Turn acks on, and anchor it. Only the first such tuple is reported."));
    }
    if (hasAckers) {
      new BoltFailInfo(input, task.id, report(AckBatch.Kind.FAIL, input)).applyOn(task.context);
    }
    if (task.isRecreated && isCommit(input)) {
      // Storm's checkpoint spout repeats a commit for ever, and what was prepared may have gone
      // with the old copy.
      state.fail(
          "Task %d of \"%s\" cannot be re-created in place"
              .formatted(task.id, task.context.getThisComponentId()),
          new IllegalStateException("The new copy has failed the commit of a checkpoint"));
    }
  }

  @Override
  public void resetTimeout(Tuple input) {
    if (!task.isDiscarded()) {
      report(AckBatch.Kind.RESET_TIMEOUT, input);
    }
  }

  /** Fails an input that the bolt threw on or never got, without running the user's code. */
  void abandon(Tuple input) {
    if (hasAckers) {
      report(AckBatch.Kind.FAIL, input);
    }
  }

  @Override
  public void flush() {
    outbox.flush();
  }

  @Override
  public void reportError(Throwable error) {
    task.reportError(error);
  }

  private void ackNow(Tuple input) {
    long latency = report(AckBatch.Kind.ACK, input);
    if (task.hasHooks()) {
      new BoltAckInfo(input, task.id, latency).applyOn(task.context);
    }
  }

  private static boolean isCommit(Tuple input) {
    return CheckpointSpout.isCheckpoint(input)
        && input.getValueByField(CheckpointSpout.CHECKPOINT_FIELD_ACTION)
            == CheckPointState.Action.COMMIT;
  }

  /** Sends the usual emit, which has one receiver, and returns that task. */
  private int sendToOne(String streamId, Tuple anchor, List<Object> values) {
    if (task.isDiscarded()) {
      return NOT_SENT;
    }
    OutStream stream = task.stream(streamId, null);
    if (!stream.hasOneReceiver(values)) {
      return NOT_SENT;
    }
    outbox.lock();
    try {
      int receiver = stream.routeToOne(values);
      BatchWriter writer = stream.add(receiver, values);
      if (writer != null && hasAckers) {
        anchorTo(writer, anchor);
      }
      return receiver;
    } finally {
      outbox.unlock();
    }
  }

  private List<Integer> send(
      @Nullable Integer directTask,
      String streamId,
      @Nullable Collection<Tuple> anchors,
      List<Object> values) {
    if (task.isDiscarded()) {
      return List.of();
    }
    OutStream stream = task.stream(streamId, directTask);
    outbox.lock();
    try {
      List<Integer> receivers = stream.route(values, directTask);
      for (int i = 0; i < receivers.size(); i++) {
        BatchWriter writer = stream.add(receivers.get(i), values);
        if (writer != null && hasAckers && anchors != null) {
          for (Tuple anchor : anchors) {
            anchorTo(writer, anchor);
          }
        }
      }
      return receivers;
    } finally {
      outbox.unlock();
    }
  }

  /** The new edge reaches the ledger twice: with the parent's ack, and with the child's. */
  private void anchorTo(BatchWriter writer, Tuple parent) {
    Map<Long, Long> trees = parent.getMessageId().getAnchorsToIds();
    if (trees.isEmpty()) {
      return;
    }
    long edge = random.nextLong();
    Long likely = tuples.lastRoot();
    if (trees.size() == 1 && trees.containsKey(likely)) {
      writer.anchor(likely, edge);
    } else {
      trees.forEach((root, unused) -> writer.anchor(root, edge));
    }
    ((TupleImpl) parent).updateAckVal(writer.edgesOfCopies(edge));
  }

  /** Tells each of the tuple's trees. Returns the time since execute if sampled, else -1. */
  private long report(AckBatch.Kind kind, Tuple input) {
    if (task.isDebug) {
      task.debug("says " + kind + " of", input);
    }
    TupleImpl tuple = (TupleImpl) input;
    Long start = tuple.getProcessSampleStartTime();
    long latency = start == null ? -1 : Time.deltaMs(start);
    outbox.lock();
    try {
      long children = tuple.getAckVal();
      Map<Long, Long> trees = tuple.getMessageId().getAnchorsToIds();
      Long likely = tuples.lastRoot();
      Long onlyEdge = trees.size() == 1 ? trees.get(likely) : null;
      if (onlyEdge != null) {
        outbox.report(kind, likely, onlyEdge ^ children);
      } else {
        trees.forEach((root, edge) -> outbox.report(kind, root, edge ^ children));
      }
      count(kind, inputs.countsOf(tuple), latency);
    } finally {
      outbox.unlock();
    }
    return latency;
  }

  private static void count(AckBatch.Kind kind, Counts counts, long latency) {
    if (kind == AckBatch.Kind.FAIL) {
      counts.failed++;
    } else if (kind == AckBatch.Kind.ACK) {
      counts.acked++;
      if (latency >= 0) {
        counts.ackLatency().sample(latency);
      }
    }
  }
}
