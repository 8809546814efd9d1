package dev.landfall.internal.executor;

import dev.landfall.internal.plan.StreamSpec;
import dev.landfall.internal.stats.Counts;
import dev.landfall.internal.transport.Message;
import dev.landfall.internal.transport.TupleBatch;
import dev.landfall.internal.transport.ValuesCodec;
import dev.landfall.internal.worker.Worker;
import java.util.List;
import org.apache.storm.Constants;
import org.apache.storm.hooks.info.BoltExecuteInfo;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Calls {@code execute} for each tuple and tick. */
final class BoltLoop extends Loop<IBolt> {
  private final ValuesCodec codec;
  private final InStream ticks;

  /** By task and stream, made on first use. */
  private final @Nullable InStream[][] inputs;

  /** The batch that is being executed, with which a re-created task goes on. */
  private @Nullable Unfinished unfinished;

  private @Nullable InputTuple executing;

  private record Unfinished(Message.Tuples tuples, TupleBatch.Reader reader) {}

  BoltLoop(Executor executor, Worker worker) {
    super(executor, worker, IBolt.class);
    codec = new ValuesCodec(conf);
    ticks =
        new InStream(
            worker.context(),
            Constants.SYSTEM_COMPONENT_ID,
            Constants.SYSTEM_TICK_STREAM_ID,
            new Counts());
    inputs = new InStream[executor.spec().tasks().size()][host.plan().streams().size()];
  }

  @Override
  void open(Task<IBolt> task) {
    task.component.prepare(
        conf, task.context, new OutputCollector(new BoltCollector(task, host.plan().hasAckers())));
  }

  @Override
  boolean wantsTicks() {
    return !Utils.isSystemId(executor.spec().component());
  }

  @Override
  void tick(int seconds) {
    for (int id : executor.spec().tasks()) {
      execute(task(id), new InputTuple(ticks, (int) Constants.SYSTEM_TASK_ID, new Values(seconds)));
    }
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // Nothing but speed depends on the yield.
  void step() throws InterruptedException {
    if (unfinished != null) {
      execute(task(unfinished.tuples().task()), unfinished);
      return;
    }
    Message message = inbox.poll();
    if (message instanceof Message.Tuples tuples) {
      unfinished = new Unfinished(tuples, tuples.batch().readerFor(tuples.task(), codec));
    } else if (message instanceof Message.Action action) {
      try {
        if (awaitRoom()) {
          action.work().run();
        }
      } finally {
        inbox.doneWithOther();
      }
    } else if (outbox.isDirty() && host.isCrowded()) {
      // Asleep, it would be woken for each tuple, and pass each on in a batch of its own.
      outbox.flush();
      Thread.yield();
    } else {
      pause(LONG_WAIT_NANOS);
    }
  }

  /** Inputs that the bolt held from earlier calls are left to time out. */
  @Override
  void abandon(Task<IBolt> task) {
    if (executing != null) {
      new BoltCollector(task, host.plan().hasAckers()).abandon(executing);
      executing = null;
    }
  }

  @Override
  void close(IBolt bolt) {
    try {
      bolt.cleanup();
    } finally {
      OpaqueState.close(bolt);
    }
  }

  private void execute(Task<IBolt> task, Unfinished batch) throws InterruptedException {
    @Nullable InStream[] streams = inputs[task.id - executor.spec().firstTask()];
    TupleBatch.Reader reader = batch.reader();
    while (reader.hasNext() && awaitRoom()) {
      List<Object> values;
      try {
        values = reader.next();
      } catch (RuntimeException undecodable) {
        finish(batch); // Nothing says where the next tuple starts.
        throw undecodable;
      }
      InStream stream = streams[reader.stream()];
      if (stream == null) {
        StreamSpec spec = host.plan().streams().get(reader.stream());
        stream = new InStream(worker.context(), spec.component(), spec.id(), task.counts(spec));
        streams[spec.index()] = stream;
      }
      InputTuple tuple = new InputTuple(stream, reader.source(), values);
      tuple.takeAnchors(reader);
      try {
        execute(task, tuple);
      } catch (Throwable e) {
        executing = tuple;
        throw e;
      }
    }
    finish(batch);
  }

  private void finish(Unfinished batch) {
    unfinished = null;
    inbox.done(batch.tuples().batch());
  }

  private void execute(Task<IBolt> task, InputTuple tuple) {
    if (task.isDebug) {
      task.debug("executes", tuple);
    }
    Counts counts = tuple.counts();
    counts.received++;
    long latency = -1;
    if (sampler.getAsBoolean()) {
      long start = Time.currentTimeMillis();
      tuple.setProcessSampleStartTime(start);
      task.component.execute(tuple);
      latency = Time.deltaMs(start);
      counts.executeLatency().sample(latency);
    } else {
      task.component.execute(tuple);
    }
    if (task.hasHooks()) {
      new BoltExecuteInfo(tuple, task.id, latency).applyOn(task.context);
    }
  }

  /** Waits while a receiver is full. Returns false if the executor is to stop. */
  private boolean awaitRoom() throws InterruptedException {
    while (!executor.isStopping()) {
      if (!outbox.isCongested()) {
        return true;
      }
      pause(CONGESTION_WAIT_NANOS);
    }
    return false;
  }
}
