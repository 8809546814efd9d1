package dev.landfall.internal.executor;

import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.transport.Inbox;
import dev.landfall.internal.transport.Message;
import dev.landfall.internal.transport.Outbox;
import dev.landfall.internal.transport.TupleBatch;
import dev.landfall.internal.transport.ValuesCodec;
import dev.landfall.internal.workarounds.OpaqueSpoutState;
import dev.landfall.internal.worker.Worker;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.storm.Constants;
import org.apache.storm.hooks.info.BoltExecuteInfo;
import org.apache.storm.task.IBolt;
import org.apache.storm.tuple.MessageId;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Calls {@code execute} for each tuple and tick. */
final class BoltLoop extends ExecutorLoop<IBolt> {
  private final Executor executor;
  private final ExecutorContext context;
  private final Inbox inbox;
  private final Outbox outbox;
  private final BooleanSupplier sampler;
  private final ValuesCodec codec;
  private final TupleFactory tuples;

  /** In the order of the tasks. */
  private final List<InStreams> inputs;

  /** The batch that is being executed, with which a re-created task goes on. */
  private @Nullable Unfinished unfinished;

  /**
   * A tick or a metrics report that has been taken from the inbox, and waits for room downstream.
   */
  private @Nullable Runnable waitingAction;

  /** The tuple on which a task has thrown, until it has been failed. */
  private @Nullable TupleImpl executing;

  /** Why a tuple of the present batch is lost, if one is. */
  private @Nullable RuntimeException loss;

  private record Unfinished(Message.Tuples tuples, TupleBatch.Reader reader) {}

  BoltLoop(Executor executor, Worker worker) {
    super(executor, worker, IBolt.class);
    this.executor = executor;
    context = executor.context();
    inbox = executor.inbox();
    outbox = outbox();
    sampler = ConfigUtils.mkStatsSampler(conf());
    codec = new ValuesCodec(conf());
    tuples = new TupleFactory(worker.context());
    inputs =
        executor.spec().tasks().stream()
            .map(task -> new InStreams(context.plan(), context.state().stats(), task))
            .toList();
  }

  @Override
  void open(Task<IBolt> task) {
    task.component.prepare(conf(), task.context, collectorFor(task).forBolt());
  }

  @Override
  boolean wantsTicks() {
    return !Utils.isSystemId(executor.spec().component());
  }

  @Override
  void tick(int seconds) {
    for (int id : executor.spec().tasks()) {
      Task<IBolt> task = enter(id);
      InStream ticks = inputsOf(task).ticks;
      execute(
          task,
          tuples.make(
              ticks,
              (int) Constants.SYSTEM_TASK_ID,
              new Values(seconds),
              MessageId.makeUnanchored()),
          ticks.counts());
    }
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // Nothing but speed depends on the yield.
  long work() {
    if (unfinished != null) {
      return execute(enter(unfinished.tuples().task()), unfinished);
    }
    if (waitingAction != null) {
      return run(waitingAction);
    }
    Message message = inbox.poll();
    if (message instanceof Message.Tuples batch) {
      unfinished = new Unfinished(batch, batch.batch().readerFor(batch.task(), codec));
    } else if (message instanceof Message.Action action) {
      waitingAction = action.work();
    } else if (outbox.isDirty() && context.isCrowded().getAsBoolean()) {
      // If the executor slept now, each tuple would wake it and leave in a batch of its own.
      outbox.flush();
      Thread.yield();
    } else {
      return pause(LONG_WAIT_NANOS);
    }
    return NO_WAIT;
  }

  /** Inputs that the bolt held from earlier calls are left to time out. */
  @Override
  void abandon(Task<IBolt> task) {
    if (executing != null) {
      collectorFor(task).abandon(executing);
      executing = null;
    }
  }

  @Override
  void close(IBolt bolt) {
    try {
      bolt.cleanup();
    } finally {
      OpaqueSpoutState.close(bolt);
    }
  }

  private long run(Runnable action) {
    if (outbox.isCongested()) {
      return holdBack(CONGESTION_WAIT_NANOS);
    }
    waitingAction = null;
    try {
      action.run();
    } finally {
      inbox.doneWithOther();
    }
    return NO_WAIT;
  }

  /** Executes the rest of a batch, or as much of it as the receivers have room for. */
  private long execute(Task<IBolt> task, Unfinished batch) {
    InStreams streams = inputsOf(task);
    TupleBatch.Reader reader = batch.reader();
    while (reader.hasNext() && !executor.isStopping()) {
      if (outbox.isCongested() || context.state().isSuspended()) {
        return holdBack(CONGESTION_WAIT_NANOS);
      }
      List<Object> values;
      try {
        values = reader.next();
      } catch (Exception | LinkageError | AssertionError | StackOverflowError undecodable) {
        reject(task, reader, undecodable);
        continue;
      }
      InStream stream = streams.at(reader.stream());
      TupleImpl tuple = tuples.make(stream, reader.source(), values, tuples.anchorsOf(reader));
      try {
        execute(task, tuple, stream.counts());
      } catch (Throwable e) {
        executing = tuple;
        throw e;
      }
    }
    unfinished = null;
    inbox.done(batch.tuples());
    RuntimeException lost = loss;
    if (lost != null) {
      loss = null;
      throw lost;
    }
    return NO_WAIT;
  }

  /**
   * Fails a tuple that cannot be decoded, so that its spout may replay it. An untracked tuple is
   * lost instead. Except on a cluster that ends the run, but only after the rest of the batch.
   */
  private void reject(Task<IBolt> task, TupleBatch.Reader reader, Throwable cause) {
    InStream stream = inputsOf(task).at(reader.stream());
    boolean isTracked = reader.anchorCount() > 0;
    RuntimeException error =
        new IllegalStateException(
            "A tuple of stream \"%s\" from \"%s\" cannot be decoded, and %s. Mend the serializer of its values."
                .formatted(
                    stream.id(), stream.component(), isTracked ? "has been failed" : "is lost"),
            cause);
    collectorFor(task)
        .abandon(tuples.make(stream, reader.source(), List.of(), tuples.anchorsOf(reader)));
    if (isTracked || context.state().mode().isOnCluster()) {
      task.reportError(error);
    } else {
      loss = error;
    }
  }

  private InStreams inputsOf(Task<IBolt> task) {
    return inputs.get(task.id - executor.spec().firstTask());
  }

  private BoltCollector collectorFor(Task<IBolt> task) {
    return new BoltCollector(task, inputsOf(task), tuples, context);
  }

  private void execute(Task<IBolt> task, TupleImpl tuple, Counts counts) {
    if (task.isDebug) {
      task.debug("executes", tuple);
    }
    counts.received++;
    long latency = -1;
    if (task.durable != null) {
      BoltCollector.markRollbacks(tuple, task.durable);
    }
    if (sampler.getAsBoolean()) {
      long start = Time.currentTimeMillis();
      tuple.setProcessSampleStartTime(start);
      if (task.durable == null) {
        tuple.setExecuteSampleStartTime(start);
      }
      task.component.execute(tuple);
      latency = Time.deltaMs(start);
      counts.executeLatency().sample(latency);
    } else {
      task.component.execute(tuple);
    }
    task.hasWorked = true;
    if (task.durable != null) {
      task.durable.seal();
    }
    if (task.hasHooks()) {
      new BoltExecuteInfo(tuple, task.id, latency).applyOn(task.context);
    }
  }
}
