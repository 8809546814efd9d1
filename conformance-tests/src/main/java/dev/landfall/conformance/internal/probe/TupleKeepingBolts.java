package dev.landfall.conformance.internal.probe;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.topology.base.BaseStatefulWindowedBolt;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;
import org.apache.storm.windowing.TupleWindow;
import org.jspecify.annotations.Nullable;

/**
 * Bolts that keep earlier tuples in each of the ways that Storm offers, and follow a script. The
 * script gets the tuples that are kept, oldest first, of which the last is the new one.
 */
public final class TupleKeepingBolts {
  /** How many tuples each keeps, the new one included. */
  public static final int LENGTH = 2;

  private TupleKeepingBolts() {}

  /** What a bolt declares and does. */
  public record Script(
      List<String> streams,
      List<String> fields,
      Step<BoltTask> onPrepare,
      Step.With<BoltTask, List<Tuple>> onTuples)
      implements Serializable {
    void declareTo(OutputFieldsDeclarer declarer) {
      streams.forEach(stream -> declarer.declareStream(stream, new Fields(fields)));
    }

    BoltTask prepare(Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      var task = new BoltTask(conf, context, collector, TraceWriter.of(conf, context));
      onPrepare.runUnchecked(task);
      return task;
    }

    /**
     * Runs the script on a window, without its ticks. Ticks take places in a count window, which
     * pushes the last tuples out so that Storm acks them.
     */
    void execute(BoltTask task, Iterator<Tuple> window) {
      List<Tuple> tuples = new ArrayList<>();
      window.forEachRemaining(tuples::add);
      if (!TupleUtils.isTick(tuples.get(tuples.size() - 1))) {
        tuples.removeIf(TupleUtils::isTick);
        onTuples.runUnchecked(task, tuples);
      }
    }
  }

  /** A sliding window. Storm acks a tuple when it leaves. */
  public static final class Windowed extends BaseWindowedBolt {
    private final Script script;
    private transient @Nullable BoltTask task;

    public Windowed(Script script) {
      this.script = script;
      withWindow(Count.of(LENGTH));
    }

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      task = script.prepare(conf, context, collector);
    }

    @Override
    public void execute(TupleWindow window) {
      script.execute(requireNonNull(task), window.get().iterator());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      script.declareTo(declarer);
    }
  }

  /** A sliding window whose tuples are stored as state. Storm acks them at each checkpoint. */
  public static final class Persistent
      extends BaseStatefulWindowedBolt<KeyValueState<String, Integer>> {
    private final Script script;
    private transient @Nullable BoltTask task;

    public Persistent(Script script) {
      this.script = script;
      withPersistence().withWindow(Count.of(LENGTH));
    }

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      task = script.prepare(conf, context, collector);
    }

    @Override
    public void initState(KeyValueState<String, Integer> state) {}

    @Override
    public void execute(TupleWindow window) {
      script.execute(requireNonNull(task), window.getIter());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      script.declareTo(declarer);
    }
  }

  /** Puts each tuple in its state, and reads it back with the next. The script must ack. */
  public static final class Stateful extends BaseStatefulBolt<KeyValueState<String, Tuple>> {
    private final Script script;
    private transient @Nullable BoltTask task;
    private transient @Nullable KeyValueState<String, Tuple> state;

    public Stateful(Script script) {
      this.script = script;
    }

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      task = script.prepare(conf, context, collector);
    }

    @Override
    public void initState(KeyValueState<String, Tuple> restored) {
      state = restored;
    }

    @Override
    public void execute(Tuple tuple) {
      Tuple previous = requireNonNull(state).get("previous");
      state.put("previous", tuple);
      script.execute(
          requireNonNull(task), Stream.of(previous, tuple).filter(Objects::nonNull).iterator());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      script.declareTo(declarer);
    }
  }
}
