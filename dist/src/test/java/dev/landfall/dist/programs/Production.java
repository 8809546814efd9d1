package dev.landfall.dist.programs;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.metric.LoggingMetricsConsumer;
import org.apache.storm.spout.CheckPointState;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.state.BaseStateUpdater;
import org.apache.storm.trident.state.State;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.trident.tuple.TridentTuple;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/**
 * Two topologies that must not be run carelessly. Whatever would harm production leaves a file in
 * the folder that the argument names.
 */
public final class Production {
  private Production() {}

  public static void main(String[] args) throws Exception {
    Harm harm = new Harm(args[0]);
    Config conf = new Config();
    conf.setMaxSpoutPending(1);
    conf.setNumWorkers(2);
    conf.registerSerialization(Order.class);
    conf.registerSerialization(CheckPointState.Action.class);
    conf.registerMetricsConsumer(LoggingMetricsConsumer.class);
    conf.put(Config.TOPOLOGY_STATE_PROVIDER, "com.example.ProductionDatabase");
    StormSubmitter.submitTopology("orders", conf, orders(harm));
    StormSubmitter.submitTopology("totals", conf, totals(harm));
    Thread.sleep(Long.MAX_VALUE);
  }

  private static StormTopology orders(Harm harm) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("queue", new Queue(harm), 2);
    builder.setBolt("tally", new Tally(), 3).fieldsGrouping("queue", new Fields("customer"));
    builder.setBolt("stamp", new Stamp()).shuffleGrouping("queue");
    builder.setBolt("mail", new Mail(harm), 2).shuffleGrouping("stamp").allGrouping("tally");
    return builder.createTopology();
  }

  private static StormTopology totals(Harm harm) {
    TridentTopology topology = new TridentTopology();
    topology
        .newStream("batches", new Queue(harm))
        .groupBy(new Fields("customer"))
        .name("count")
        .persistentAggregate(new MemoryMapState.Factory(), new Count(), new Fields("orders"))
        .parallelismHint(2)
        .newValuesStream()
        .global()
        .name("store")
        .partitionPersist(
            (conf, metrics, index, partitions) -> {
              harm.done("database opened");
              return null;
            },
            new Fields("customer"),
            new Store());
    return topology.build();
  }

  private record Harm(String folder) implements Serializable {
    void done(String what) {
      try {
        Files.writeString(Path.of(folder, what), "");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Has no equals, and a toString that differs in each JVM. */
  public static final class Order {
    int number;
    List<String> items;
  }

  private static final class Queue extends BaseRichSpout {
    private final Harm harm;
    private SpoutOutputCollector out;
    private int next;

    Queue(Harm harm) {
      this.harm = harm;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      this.out = out;
    }

    @Override
    public void nextTuple() {
      Order order = new Order();
      order.number = next;
      // Another run of this spout would give other input.
      order.items = new ArrayList<>(List.of(UUID.randomUUID().toString()));
      out.emit(new Values("customer" + next % 7, order), next++);
    }

    @Override
    public void ack(Object id) {
      harm.done("acked");
    }

    @Override
    public void fail(Object id) {
      harm.done("failed");
    }

    @Override
    public void close() {
      harm.done("closed");
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("customer", "order"));
    }
  }

  private static final class Tally extends BaseStatefulBolt<KeyValueState<String, Integer>> {
    private KeyValueState<String, Integer> counts;
    private OutputCollector out;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      this.out = out;
    }

    @Override
    public void initState(KeyValueState<String, Integer> state) {
      counts = state;
    }

    @Override
    public void execute(Tuple input) {
      String customer = input.getString(0);
      counts.put(customer, counts.get(customer, 0) + 1);
      out.emit(input, new Values(customer, counts.get(customer)));
      out.ack(input);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("customer", "orders"));
    }
  }

  private static final class Stamp extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      out.emit(new Values(UUID.randomUUID().toString()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("receipt"));
    }
  }

  private static final class Mail extends BaseBasicBolt {
    private final Harm harm;

    Mail(Harm harm) {
      this.harm = harm;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      harm.done("mail server called");
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {}

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  private static final class Store extends BaseStateUpdater<State> {
    @Override
    public void updateState(State state, List<TridentTuple> rows, TridentCollector out) {}
  }
}
