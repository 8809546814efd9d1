package dev.landfall.dist.programs;

import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.operation.builtin.Debug;
import org.apache.storm.trident.testing.FixedBatchSpout;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Submits the topologies that its arguments name. With "sleep" as the last, it never returns. */
public final class Shapes {
  public static final int EVENTS = 200;
  public static final List<String> ODD_NAMES =
      List.of(
          "<img src=x onerror=alert(1)>",
          "\"'></title></svg><b>&amp;",
          "注文を地域ごとに集計する",
          "red\u001b[31m\nline",
          "W".repeat(120) + "-last");

  private static final Fields FIELDS = new Fields("text", "number");

  private Shapes() {}

  public static void main(String[] args) throws Exception {
    for (String name : args) {
      if (name.equals("sleep")) {
        Thread.sleep(Long.MAX_VALUE);
      }
      StormSubmitter.submitTopology(name, conf(), topology(name));
    }
  }

  public static Config conf() {
    Config conf = new Config();
    conf.setNumWorkers(2);
    return conf;
  }

  public static StormTopology topology(String name) {
    return switch (name) {
      case "keys" -> keys();
      case "groupings" -> groupings();
      case "fifty" -> fifty();
      case "names" -> names();
      case "trident" -> trident();
      default -> throw new IllegalArgumentException("No shape is called " + name);
    };
  }

  private static StormTopology keys() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("events", new Events());
    builder.setBolt("even", new Witness(), 2).shuffleGrouping("events");
    builder
        .setBolt("text", new Witness(), 2)
        .setNumTasks(7)
        .fieldsGrouping("even", new Fields("text"));
    builder
        .setBolt("number", new Witness(), 2)
        .setNumTasks(7)
        .fieldsGrouping("even", new Fields("number"));
    builder
        .setBolt("both", new Witness(), 2)
        .setNumTasks(7)
        .fieldsGrouping("even", new Fields("number", "text"));
    builder
        .setBolt("pair", new Witness(), 2)
        .setNumTasks(7)
        .partialKeyGrouping("events", new Fields("number"));
    builder.setBolt("two", new Witness(), 2).globalGrouping("events").allGrouping("even");
    return builder.createTopology();
  }

  private static StormTopology groupings() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("events", new Events(), 2);
    builder.setBolt("shuffle", new Witness(), 2).shuffleGrouping("events");
    builder.setBolt("none", new Witness(), 2).noneGrouping("events");
    builder.setBolt("near", new Witness(), 2).localOrShuffleGrouping("events");
    builder.setBolt("fields", new Witness(), 2).fieldsGrouping("events", FIELDS);
    builder.setBolt("all", new Witness(), 2).allGrouping("events");
    builder.setBolt("global", new Witness(), 2).globalGrouping("events");
    builder.setBolt("direct", new Witness(), 2).directGrouping("events", "side");
    builder.setBolt("partial", new Witness(), 2).partialKeyGrouping("events", FIELDS);
    builder
        .setBolt("twice", new Witness(), 2)
        .fieldsGrouping("events", FIELDS)
        .fieldsGrouping("events", "side", FIELDS);
    builder
        .setBolt("retry", new Witness(), 2)
        .shuffleGrouping("shuffle")
        .allGrouping("retry", "side")
        .fieldsGrouping("call", "side", FIELDS);
    builder.setBolt("call", new Witness(), 2).globalGrouping("retry");
    return builder.createTopology();
  }

  /** Five branches of nine stages, which are joined here and there and at the end. */
  private static StormTopology fifty() {
    List<String> stages =
        List.of("parse", "validate", "dedupe", "enrich", "score", "window", "rank", "store");
    List<String> sources = List.of("orders", "clicks", "payments", "returns", "stock");
    TopologyBuilder builder = new TopologyBuilder();
    var errors = builder.setBolt("dead-letters", new Witness());
    var join = builder.setBolt("join", new Witness(), 3);
    for (int branch = 0; branch < sources.size(); branch++) {
      String source = sources.get(branch);
      builder.setSpout(source, new Events());
      String last = source;
      for (String stage : stages) {
        var bolt = builder.setBolt(source + "-" + stage, new Witness()).setNumTasks(4);
        if (stage.equals("dedupe") || stage.equals("window")) {
          bolt.fieldsGrouping(last, new Fields("text"));
        } else {
          bolt.shuffleGrouping(last);
        }
        if (stage.equals("enrich") && branch > 0) {
          bolt.allGrouping(sources.get(branch - 1) + "-dedupe");
        }
        last = source + "-" + stage;
      }
      errors.shuffleGrouping(source + "-validate", "side");
      join.fieldsGrouping(source + "-rank", FIELDS);
    }
    builder.setBolt("alerts", new Witness()).globalGrouping("join");
    builder.setBolt("audit", new Witness()).shuffleGrouping("join");
    builder.setBolt("report", new Witness()).shuffleGrouping("audit");
    return builder.createTopology();
  }

  private static StormTopology names() {
    TopologyBuilder builder = new TopologyBuilder();
    String last = "events";
    builder.setSpout(last, new Events());
    for (String name : ODD_NAMES) {
      builder.setBolt(name, new Witness(), 2).fieldsGrouping(last, new Fields("text"));
      last = name;
    }
    return builder.createTopology();
  }

  private static StormTopology trident() {
    TridentTopology trident = new TridentTopology();
    trident
        .newStream("words", new FixedBatchSpout(new Fields("word"), 2, new Values("tide")))
        .groupBy(new Fields("word"))
        .persistentAggregate(new MemoryMapState.Factory(), new Count(), new Fields("count"))
        .parallelismHint(3)
        .newValuesStream()
        .global()
        .each(new Fields("count"), new Debug());
    return trident.build();
  }

  /** Half of its numbers are -42, and the others are all different. */
  private static final class Events extends BaseRichSpout {
    private static final long serialVersionUID = 1L;
    private transient SpoutOutputCollector collector;
    private int emitted;

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      collector = out;
    }

    @Override
    public void nextTuple() {
      if (emitted < EVENTS) {
        long number = emitted % 2 == 0 ? -42 : emitted;
        collector.emit(new Values(String.valueOf(number), number), emitted++);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(FIELDS);
      declarer.declareStream("side", FIELDS);
    }
  }

  /** Prints each tuple's sender, receiver, task and number, and passes the tuple on. */
  private static final class Witness extends BaseBasicBolt {
    private static final long serialVersionUID = 1L;
    private transient TopologyContext context;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext given) {
      context = given;
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      System.out.println(
          "got %s %s %d %d"
              .formatted(
                  input.getSourceComponent(),
                  context.getThisComponentId(),
                  context.getThisTaskId(),
                  input.getLong(1)));
      collector.emit(input.getValues());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(FIELDS);
      declarer.declareStream("side", FIELDS);
    }
  }
}
