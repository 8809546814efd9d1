package dev.landfall.conformance.internal.probe;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/**
 * A spout that follows a script and records each callback under its name. Of {@code nextTuple} it
 * records only the first call after each {@code activate} or {@code deactivate}.
 */
public final class ProbeSpout extends BaseRichSpout implements ICredentialsListener {
  private final DeclaredStreams streams;
  private Step<SpoutTask> onOpen = task -> {};
  private Step.With<SpoutTask, Integer> onNext = (task, call) -> {};
  private Step.With<SpoutTask, Object> onAck = (task, id) -> task.journal().note("ack", id);
  private Step.With<SpoutTask, Object> onFail = (task, id) -> {};
  private @Nullable String startSignal;

  private transient @Nullable SpoutTask task;
  private transient @Nullable Map<String, String> credentials;
  private transient boolean polled;
  private transient int calls;

  /** Declares the default stream with these fields, if there are any. */
  public ProbeSpout(String... fields) {
    streams = new DeclaredStreams(fields);
  }

  /** Returns a spout whose every task emits each value as a tuple, with its position as the id. */
  public static ProbeSpout emitting(String field, List<?> values) {
    return new ProbeSpout(field)
        .times(values.size(), (task, i) -> task.out().emit(new Values(values.get(i)), i));
  }

  /** Returns a spout whose every task emits the numbers from 0 as field {@code n}, with ids. */
  public static ProbeSpout counting(int count) {
    return new ProbeSpout("n").times(count, (task, n) -> task.out().emit(new Values(n), n));
  }

  /** Declares a named stream. */
  public ProbeSpout stream(String id, String... fields) {
    streams.add(id, false, fields);
    return this;
  }

  /** Declares a stream as direct. */
  public ProbeSpout directStream(String id, String... fields) {
    streams.add(id, true, fields);
    return this;
  }

  /** Runs the step within {@code open}. */
  public ProbeSpout onOpen(Step<SpoutTask> step) {
    onOpen = step;
    return this;
  }

  /** Runs the step in the first {@code nextTuple}. */
  public ProbeSpout once(Step<SpoutTask> step) {
    return times(1, (task, call) -> step.run(task));
  }

  /** Runs the step in each of the first calls of {@code nextTuple}, numbered from 0. */
  public ProbeSpout times(int count, Step.With<SpoutTask, Integer> step) {
    onNext =
        (task, call) -> {
          if (call < count) {
            step.run(task, call);
          }
        };
    return this;
  }

  /** Runs the step in every {@code nextTuple}. */
  public ProbeSpout always(Step<SpoutTask> step) {
    onNext = (task, call) -> step.run(task);
    return this;
  }

  /** Ignores {@code nextTuple} until the signal is raised. */
  public ProbeSpout after(String signal) {
    startSignal = signal;
    return this;
  }

  /** Runs the step within {@code ack}, instead of recording it. */
  public ProbeSpout onAck(Step.With<SpoutTask, Object> step) {
    onAck = step;
    return this;
  }

  /** Runs the step within {@code fail}, after recording it. */
  public ProbeSpout onFail(Step.With<SpoutTask, Object> step) {
    onFail = step;
    return this;
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    streams.declareTo(declarer);
  }

  @Override
  public void setCredentials(Map<String, String> credentials) {
    this.credentials = credentials;
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    task = new SpoutTask(conf, context, collector, TraceWriter.of(conf, context));
    task.journal().note("credentials", credentials);
    task.journal().note("open");
    onOpen.runUnchecked(task);
  }

  @Override
  public void activate() {
    polled = false;
    task().journal().note("activate");
  }

  @Override
  public void deactivate() {
    polled = false;
    task().journal().note("deactivate");
  }

  @Override
  public void nextTuple() {
    if (!polled) {
      polled = true;
      task().journal().note("nextTuple");
    }
    if (calls > 0 || startSignal == null || task().journal().signalled(startSignal)) {
      onNext.runUnchecked(task(), calls++);
    }
  }

  @Override
  public void ack(Object id) {
    onAck.runUnchecked(task(), id);
  }

  @Override
  public void fail(Object id) {
    task().journal().note("fail", id);
    onFail.runUnchecked(task(), id);
  }

  @Override
  public void close() {
    task().journal().note("close");
  }

  private SpoutTask task() {
    return requireNonNull(task, "The spout was called before open");
  }
}
