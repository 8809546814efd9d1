package dev.landfall.beam;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** A spout of numbers and a bolt that keeps them, which report through statics. */
final class Recorder {
  static final AtomicInteger ACKS = new AtomicInteger();
  static final Queue<Integer> PREPARED = new ConcurrentLinkedQueue<>();
  static final Map<Integer, List<Integer>> RECEIVED = new ConcurrentHashMap<>();

  private Recorder() {}

  static void reset() {
    ACKS.set(0);
    PREPARED.clear();
    RECEIVED.clear();
  }

  /** Each tuple also holds an object that cannot be serialized, so only a handle can carry it. */
  static final class Numbers extends BaseRichSpout {
    private final int count;
    private transient SpoutOutputCollector out;
    private int next;

    Numbers(int count) {
      this.count = count;
    }

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      PREPARED.add(context.getThisTaskId());
      out = collector;
    }

    @Override
    public void nextTuple() {
      if (next < count) {
        out.emit(new Values(next, "same", new Object()), next++);
      }
    }

    @Override
    public void ack(Object id) {
      ACKS.incrementAndGet();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "key", "object"));
    }
  }

  /** Records each number and passes the tuple on. */
  static final class Keep extends BaseBasicBolt {
    private final List<Integer> numbers = new ArrayList<>();

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      PREPARED.add(context.getThisTaskId());
      RECEIVED.put(context.getThisTaskId(), numbers);
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      numbers.add(input.getInteger(0));
      out.emit(input.getValues());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "key", "object"));
    }
  }
}
