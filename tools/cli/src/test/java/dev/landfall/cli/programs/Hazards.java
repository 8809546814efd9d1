package dev.landfall.cli.programs;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.LocalDRPC;
import org.apache.storm.StormSubmitter;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.kafka.bolt.KafkaBolt;
import org.apache.storm.kafka.spout.FirstPollOffsetStrategy;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutConfig;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutOpaque;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.testing.CountAsAggregator;
import org.apache.storm.trident.testing.FixedBatchSpout;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.trident.windowing.InMemoryWindowsStoreFactory;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Topologies for {@code landfall check} to find fault with, and their sound twins. None is run. */
public final class Hazards {
  private static final String BROKER = "127.0.0.1:1";

  private Hazards() {}

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "all" -> {
        submitAll();
        System.out.println("Not part of the report");
      }
      case "tuned" ->
          submit(
              "tuned",
              Map.of(
                  Config.TOPOLOGY_WORKER_CHILDOPTS,
                  "-Dpassword=hunter2",
                  Config.TOPOLOGY_DEBUG,
                  true),
              builder ->
                  builder
                      .setBolt("a\u001b[2J\nVerdict: b", new Relay())
                      .shuffleGrouping("log")
                      .setCPULoad(50));
      case "sized" -> submit("sized", Map.of(), builder -> stored(builder).setMemoryLoad(512));
      case "late" -> {
        submit("sound", Map.of(), builder -> {});
        throw new IllegalStateException("No tuple was acked");
      }
      default -> throw new IllegalArgumentException("Unknown mode " + args[0]);
    }
  }

  private static void submitAll() throws Exception {
    submit(
        "sound",
        Map.of(),
        builder -> builder.setBolt("relay", new Relay(), 3).shuffleGrouping("log"));
    submit("kafka", Map.of(), Hazards::kafka);
    Consumer<TopologyBuilder> cycle =
        builder ->
            builder.setBolt("loop", new Relay(), 3).shuffleGrouping("log").shuffleGrouping("loop");
    submit("cycle", Map.of(Config.TOPOLOGY_WORKERS, 2), cycle);
    submit("kafka-resumed", Map.of("landfall.kafka.resume", List.of("EARLIEST")), Hazards::kafka);
    submit("guarded", Map.of(Config.TOPOLOGY_USERS, List.of("ops")), builder -> {});
    submit(
        "bounded", Map.of(Config.TOPOLOGY_MAX_SPOUT_PENDING, 9, Config.TOPOLOGY_WORKERS, 2), cycle);
    submit(
        "unacked",
        Map.of(Config.TOPOLOGY_MAX_SPOUT_PENDING, 9, Config.TOPOLOGY_ACKER_EXECUTORS, 0),
        cycle);
    submit(
        "field",
        Map.of(),
        builder -> {
          builder.setBolt("relay", new Relay()).shuffleGrouping("log");
          builder.setBolt("keyed", new Relay()).fieldsGrouping("relay", new Fields("reason"));
        });
    submit(
        "state",
        Map.of(),
        builder -> {
          builder.setBolt("tally", new Tally()).shuffleGrouping("log");
          builder.setBolt("stateful", new Stateful()).shuffleGrouping("log");
          stored(builder);
        });
    submit("sized", Map.of(), builder -> stored(builder).setMemoryLoad(512));
    submit(
        "strategy", Map.of(Config.TOPOLOGY_SCHEDULER_STRATEGY, "com.example.Own"), Hazards::stored);
    submit(
        "sized-acked",
        Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 2),
        builder -> stored(builder).setMemoryLoad(512));
    submit(
        "stateless",
        Map.of(),
        builder -> builder.setBolt("relay", new Relay()).shuffleGrouping("log").setMemoryLoad(512));
    submit("layout", Map.of("landfall.layout", "spread"), builder -> {});
    submit(
        "own-keys",
        Map.of(
            "ui.theme", "dark", "topology.my.size", 1, Config.SUPERVISOR_WORKER_TIMEOUT_SECS, 600),
        builder -> {});
    submit(
        "replay",
        Map.of(),
        builder -> {
          builder.setSpout("deaf", new Deaf());
          builder.setSpout("memory", new FromMemory());
        });
    submit(
        "shell",
        Map.of(),
        builder -> {
          builder.setBolt("there", new Shell("bash", "probe.sh")).shuffleGrouping("log");
          builder.setBolt("gone", new Shell("python3", "-u", "gone.py")).shuffleGrouping("log");
        });
    submit(
        "unreadable",
        Map.of(),
        builder -> builder.setBolt("bolt", new Unreadable()).shuffleGrouping("log"));
    Consumer<TopologyBuilder> drpc = builder -> builder.setSpout("calls", new DRPCSpout("f"));
    submit("drpc", Map.of(), drpc);
    submit("drpc-named", Map.of(Config.DRPC_SERVERS, List.of("127.0.0.1")), drpc);
    submit(
        "drpc-local",
        Map.of(),
        builder -> builder.setSpout("calls", new DRPCSpout("f", new LocalDRPC())));
    StormSubmitter.submitTopology("windows", new Config(), windows());
    StormSubmitter.submitTopology("trident", new Config(), trident());
    StormSubmitter.submitTopology(
        "trident-named", Map.of(Config.STORM_ZOOKEEPER_SERVERS, List.of("127.0.0.1")), trident());
  }

  private static BoltDeclarer stored(TopologyBuilder builder) {
    return builder
        .setBolt("stored", new Stateful())
        .shuffleGrouping("log")
        .addConfiguration(
            Config.TOPOLOGY_STATE_PROVIDER,
            "org.apache.storm.redis.state.RedisKeyValueStateProvider");
  }

  private static void kafka(TopologyBuilder builder) {
    for (FirstPollOffsetStrategy strategy : FirstPollOffsetStrategy.values()) {
      builder.setSpout(
          strategy.name(),
          new KafkaSpout<>(
              KafkaSpoutConfig.builder(BROKER, "in").setFirstPollOffsetStrategy(strategy).build()));
    }
    builder.setSpout(
        "once",
        new KafkaSpout<>(
            KafkaSpoutConfig.builder(BROKER, "in")
                .setProcessingGuarantee(KafkaSpoutConfig.ProcessingGuarantee.AT_MOST_ONCE)
                .build()));
    builder.setBolt("out", new KafkaBolt<String, String>()).shuffleGrouping("once");
  }

  private static StormTopology trident() {
    var trident = new TridentTopology();
    trident
        .newStream(
            "in",
            new KafkaTridentSpoutOpaque<>(
                KafkaTridentSpoutConfig.builder(BROKER, "in")
                    .setFirstPollOffsetStrategy(FirstPollOffsetStrategy.EARLIEST)
                    .build()))
        .groupBy(new Fields("value"))
        .persistentAggregate(new MemoryMapState.Factory(), new Count(), new Fields("n"));
    return trident.build();
  }

  private static StormTopology windows() {
    var trident = new TridentTopology();
    trident
        .newStream("in", new FixedBatchSpout(new Fields("n"), 1))
        .tumblingWindow(
            3,
            new InMemoryWindowsStoreFactory(),
            new Fields("n"),
            new CountAsAggregator(),
            new Fields("count"));
    return trident.build();
  }

  private static void submit(String name, Map<String, Object> conf, Consumer<TopologyBuilder> rest)
      throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout("log", new Logged());
    rest.accept(builder);
    StormSubmitter.submitTopology(name, conf, builder.createTopology());
  }

  static class Deaf extends BaseRichSpout {
    transient SpoutOutputCollector collector;

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      collector = out;
    }

    @Override
    public void nextTuple() {
      collector.emit(new Values(1), 1);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
    }
  }

  static final class FromMemory extends Deaf {
    @Override
    public void fail(Object id) {
      collector.emit(new Values(id), id);
    }
  }

  static final class Logged extends Deaf {
    @Override
    public void ack(Object id) {
      try {
        Files.writeString(Path.of("position"), id.toString());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public static class Relay extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      out.emit(input.getValues());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
      declarer.declareStream("errors", new Fields("reason"));
    }
  }

  static final class Tally extends Relay {
    private final Map<Object, Integer> counts = new HashMap<>();

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      counts.merge(input.getValue(0), 1, Integer::sum);
    }
  }

  static final class Unreadable extends Relay {
    private void readObject(ObjectInputStream in) throws IOException {
      throw new IOException("No licence");
    }
  }

  static final class Stateful extends BaseStatefulBolt<KeyValueState<String, Integer>> {
    @Override
    public void initState(KeyValueState<String, Integer> state) {}

    @Override
    public void execute(Tuple input) {}
  }

  static final class Shell extends ShellBolt implements IRichBolt {
    Shell(String... command) {
      super(command);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return null;
    }
  }
}
