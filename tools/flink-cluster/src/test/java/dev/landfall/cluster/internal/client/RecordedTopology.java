package dev.landfall.cluster.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/**
 * Numbers on their way from "spout", once round the cycle of "relay", to "sink". The spout emits as
 * many as the test asks for, and the nine tasks record in this object what they do.
 */
final class RecordedTopology {
  static final int TASKS = 9;
  static final int KEYS = 10;

  /** The tasks reach the test's object through this field, since they are copies. */
  private static volatile RecordedTopology current;

  record Start(String topologyId, String thread) {}

  record KeyAtTask(int key, int task) {}

  final Queue<Start> starts = new ConcurrentLinkedQueue<>();
  final Queue<Integer> received = new ConcurrentLinkedQueue<>();
  final Set<Object> payloads = ConcurrentHashMap.newKeySet();
  final Set<KeyAtTask> keys = ConcurrentHashMap.newKeySet();
  final AtomicInteger emitted = new AtomicInteger();
  volatile boolean isSpoutActive;
  volatile boolean isSinkStalled;

  private final Object payload;
  private final Set<Integer> pending = ConcurrentHashMap.newKeySet();
  private final AtomicInteger requested = new AtomicInteger();

  RecordedTopology() {
    this("text");
  }

  /** Each tuple carries {@code payload}. */
  RecordedTopology(Object payload) {
    this.payload = payload;
  }

  StormTopology build() {
    current = this;
    var builder = new TopologyBuilder();
    builder.setSpout("spout", new Spout());
    builder
        .setBolt("relay", new Relay(), 2)
        .setNumTasks(4)
        .shuffleGrouping("spout")
        .shuffleGrouping("relay", "loop");
    builder
        .setBolt("sink", new Sink(), 2)
        .setNumTasks(4)
        .fieldsGrouping("relay", new Fields("key"));
    return builder.createTopology();
  }

  /** Builds the spout and one sink, with that many bolts in a row between them. */
  StormTopology buildChain(int bolts) {
    current = this;
    var builder = new TopologyBuilder();
    builder.setSpout("c0", new Spout());
    for (int i = 1; i <= bolts; i++) {
      builder.setBolt("c" + i, new Forward()).shuffleGrouping("c" + (i - 1));
    }
    builder.setBolt("sink", new Sink()).shuffleGrouping("c" + bolts);
    return builder.createTopology();
  }

  /** Lets the spout emit that many more numbers, and returns how many that makes. */
  int request(int more) {
    return requested.addAndGet(more);
  }

  /**
   * Sends a hundred more numbers, and waits until every number so far is at the sink, and acked.
   */
  void assertFlows() {
    int count = request(100);
    await().until(() -> emitted.get() == count && pending.isEmpty());
    assertThat(received).containsAll(IntStream.range(0, count).boxed().toList());
  }

  private static RecordedTopology recordStart(TopologyContext context) {
    current.starts.add(new Start(context.getStormId(), Thread.currentThread().getName()));
    return current;
  }

  private static final class Spout extends BaseRichSpout {
    private transient RecordedTopology test;
    private transient SpoutOutputCollector out;
    private transient Queue<Integer> replays;

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      test = recordStart(context);
      out = collector;
      replays = new ArrayDeque<>(test.pending);
    }

    @Override
    public void activate() {
      test.isSpoutActive = true;
    }

    @Override
    public void deactivate() {
      test.isSpoutActive = false;
    }

    @Override
    public void nextTuple() {
      if (!replays.isEmpty()) {
        emit(replays.remove());
      } else if (test.emitted.get() < test.requested.get()) {
        test.pending.add(test.emitted.get());
        emit(test.emitted.getAndIncrement());
      }
    }

    private void emit(int number) {
      out.emit(new Values(number, number % KEYS, test.payload), number);
    }

    @Override
    public void ack(Object id) {
      test.pending.remove((Integer) id);
    }

    @Override
    public void fail(Object id) {
      replays.add((Integer) id);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "key", "payload"));
    }
  }

  private static final class Forward extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      out.emit(input.getValues());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "key", "payload"));
    }
  }

  private static final class Relay extends BaseBasicBolt {
    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      var unused = recordStart(context);
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      out.emit(input.getSourceStreamId().equals("loop") ? "default" : "loop", input.getValues());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "key", "payload"));
      declarer.declareStream("loop", new Fields("n", "key", "payload"));
    }
  }

  private static final class Sink extends BaseBasicBolt {
    private transient RecordedTopology test;
    private transient int task;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      test = recordStart(context);
      task = context.getThisTaskId();
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      while (test.isSinkStalled) {
        Utils.sleep(10);
      }
      test.keys.add(new KeyAtTask(input.getIntegerByField("key"), task));
      test.payloads.add(input.getValueByField("payload"));
      test.received.add(input.getIntegerByField("n"));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
