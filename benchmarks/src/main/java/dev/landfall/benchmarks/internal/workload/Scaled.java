package dev.landfall.benchmarks.internal.workload;

import static java.util.Objects.requireNonNull;

import dev.landfall.benchmarks.internal.workload.SharedCounters.Cell;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;
import org.jspecify.annotations.Nullable;

/** Workloads that grow in one respect. Each workload adds its bolts below the spout. */
final class Scaled {
  private static final int TASKS_PER_BOLT = 10;
  private static final int PENDING_PER_TASK = 200;

  private Scaled() {}

  /** A chain of bolts, each shuffled into the next. */
  static void tasks(int tasks, TopologyBuilder builder, String counters, Config conf) {
    conf.setMaxSpoutPending(tasks * PENDING_PER_TASK);
    String last = "spout";
    for (int bolt = 1; bolt < tasks / TASKS_PER_BOLT; bolt++) {
      builder.setBolt("relay" + bolt, new Bolts.Relay(), TASKS_PER_BOLT).shuffleGrouping(last);
      last = "relay" + bolt;
    }
    builder.setBolt("sink", new Bolts.Sink(counters), TASKS_PER_BOLT).shuffleGrouping(last);
  }

  static void pending(int tuples, TopologyBuilder builder, String counters, Config conf) {
    conf.setMaxSpoutPending(tuples + 10_000);
    builder
        .setBolt("sink", new Holder(counters, tuples))
        .shuffleGrouping("spout")
        .addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
  }

  /** Half of the tuples go to the other worker, as each has one of the sinks. */
  static void bytes(int bytes, TopologyBuilder builder, String counters, Config conf) {
    conf.setMaxSpoutPending(8);
    builder.setBolt("pad", new Pad(bytes)).shuffleGrouping("spout");
    builder
        .setBolt("sink", new Bolts.Sink(counters), 2)
        .fieldsGrouping("pad", new Fields("sentence"));
  }

  private static final class Pad extends BaseBasicBolt {
    private static final long serialVersionUID = 1L;

    private final int bytes;

    Pad(int bytes) {
      this.bytes = bytes;
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      collector.emit(new Values(input.getString(0), new byte[bytes]));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("sentence", "padding"));
    }
  }

  /** Acks a tuple only after many later ones, as a window does. */
  private static final class Holder extends BaseRichBolt {
    private static final long serialVersionUID = 1L;

    private final String file;
    private final int tuples;
    private final Queue<Tuple> held = new ArrayDeque<>();
    private transient @Nullable SharedCounters counters;
    private transient @Nullable OutputCollector collector;

    Holder(String file, int tuples) {
      this.file = file;
      this.tuples = tuples;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      counters = new SharedCounters(file);
      collector = out;
    }

    @Override
    public void execute(Tuple input) {
      SharedCounters cells = requireNonNull(counters);
      if (!TupleUtils.isTick(input)) {
        held.add(input);
        cells.count(0, 1, input.getString(0).hashCode());
      }
      while (held.size() > (cells.get(Cell.PHASE) == SharedCounters.STOPPING ? 0 : tuples)) {
        requireNonNull(collector).ack(held.remove());
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
