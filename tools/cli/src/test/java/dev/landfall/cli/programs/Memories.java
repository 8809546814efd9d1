package dev.landfall.cli.programs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.topology.base.BaseTickTupleAwareRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;

/** Bolts that keep state, bolts that only look so, and keys that hash by identity. None is run. */
@SuppressWarnings({"UnusedVariable", "ModifiedButNotUsed"}) // Only their bytecode matters.
public final class Memories {
  private Memories() {}

  public static void main(String[] args) throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout("in", new Hazards.Logged());
    for (Hazards.Relay bolt :
        List.of(
            new Nested(),
            new Grouped(),
            new Sum(),
            new Last(),
            new Sequence(),
            new Shared(),
            new ThroughInterface(),
            new InLambda(),
            new OnTick(),
            new Slots(),
            new Alarm(),
            new Visits(),
            new FilledOnce(),
            new BaseCounts(),
            new Scratch(),
            new Cached(),
            new Progress())) {
      builder.setBolt(bolt.getClass().getSimpleName(), bolt).shuffleGrouping("in");
    }
    builder.setBolt("TickAware", new TickAware()).shuffleGrouping("in");
    builder.setBolt("Acking", new Acking()).shuffleGrouping("in");
    builder.setBolt("Batching", new Batching()).shuffleGrouping("in");
    StormSubmitter.submitTopology("state", Map.of(), builder.createTopology());
    StormSubmitter.submitTopology("keys", Map.of(Config.TOPOLOGY_WORKERS, 2), keys());
    StormSubmitter.submitTopology("one-worker", Map.of(), keys());
  }

  private static StormTopology keys() {
    var builder = new TopologyBuilder();
    builder.setSpout("in", new Hazards.Logged());
    builder.setBolt("keys", new Keys()).shuffleGrouping("in");
    for (String field : Keys.FIELDS) {
      builder.setBolt(field, new Hazards.Relay(), 2).fieldsGrouping("keys", new Fields(field));
    }
    builder.setBolt("single", new Hazards.Relay()).fieldsGrouping("keys", new Fields("enum"));
    builder.setBolt("pass", new Pass()).shuffleGrouping("keys");
    builder.setBolt("passed", new Hazards.Relay(), 2).fieldsGrouping("pass", new Fields("n"));
    return builder.createTopology();
  }

  enum Colour {
    RED,
    BLUE
  }

  record Painted(String name, Colour colour) {}

  record Named(String name) {}

  static final class Plain {}

  static final class Keys extends BaseBasicBolt {
    static final Fields FIELDS = new Fields("name", "enum", "record", "named", "plain");

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      Colour colour = Colour.valueOf(input.getString(0));
      out.emit(
          new Values(colour.name(), colour, new Painted("a", colour), new Named("a"), new Plain()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(FIELDS);
    }
  }

  static final class Pass extends Hazards.Relay {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      out.emit(List.of(input.getValueByField("enum")));
    }
  }

  interface Model {
    void learn(Object value);
  }

  static final class Totals implements Model {
    private final Map<Object, Long> byKey = new HashMap<>();

    @Override
    public void learn(Object value) {
      byKey.put(value, byKey.getOrDefault(value, 0L) + 1);
    }
  }

  static final class Nested extends Hazards.Relay {
    private final transient Totals totals = new Totals();

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      totals.learn(input.getValue(0));
    }
  }

  static final class ThroughInterface extends Hazards.Relay {
    private transient Model model;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      model = new Totals();
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      model.learn(input.getValue(0));
    }
  }

  static final class Grouped extends Hazards.Relay {
    private final Map<Object, List<Object>> groups = new HashMap<>();

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      groups.computeIfAbsent(input.getValue(0), key -> new ArrayList<>()).add(input.getValue(1));
    }
  }

  static final class Sum extends Hazards.Relay {
    private double sum;

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      sum += input.getDouble(0);
    }
  }

  static final class Last extends Hazards.Relay {
    private long last;

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      out.emit(new Values(input.getLong(0) - last));
      last = input.getLong(0);
    }
  }

  static final class Sequence extends Hazards.Relay {
    private final AtomicLong next = new AtomicLong();

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      out.emit(new Values(next.incrementAndGet()));
    }
  }

  static final class Shared extends Hazards.Relay {
    private static final Set<Object> SEEN = ConcurrentHashMap.newKeySet();

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      if (SEEN.add(input.getValue(0))) {
        out.emit(input.getValues());
      }
    }
  }

  static final class InLambda extends Hazards.Relay {
    private final Set<Object> words = new HashSet<>();

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      input.getString(0).lines().forEach(words::add);
    }
  }

  static final class OnTick extends Hazards.Relay {
    private final List<Object> window = new ArrayList<>();

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      if (TupleUtils.isTick(input)) {
        out.emit(new Values(window.size()));
        window.clear();
      } else {
        window.add(input.getValue(0));
      }
    }
  }

  static final class Slots extends Hazards.Relay {
    private final long[] histogram = new long[10];

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      histogram[input.getInteger(0)]++;
    }
  }

  static final class Alarm extends Hazards.Relay {
    private boolean isOn;

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      if (input.getLong(0) < 100) {
        isOn = false;
      } else if (!isOn) {
        isOn = true;
        out.emit(input.getValues());
      }
    }
  }

  static final class Visit {
    String lastPage;
  }

  static final class Visits extends Hazards.Relay {
    private final Map<String, Visit> byUser = new HashMap<>();

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      byUser.computeIfAbsent(input.getString(0), user -> new Visit()).lastPage = input.getString(1);
    }
  }

  static final class TickAware extends BaseTickTupleAwareRichBolt {
    private final Set<Object> users = new HashSet<>();

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {}

    @Override
    protected void process(Tuple input) {
      users.add(input.getValue(0));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  static final class FilledOnce extends Hazards.Relay {
    private final Map<Object, String> table = new HashMap<>();

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      if (table.isEmpty()) {
        table.put(1, "one");
      }
      out.emit(new Values(table.get(input.getValue(0))));
    }
  }

  abstract static class Counting extends Hazards.Relay {
    private final Map<Object, Long> received = new HashMap<>();

    void count(Tuple input) {
      received.merge(input.getValue(0), 1L, Long::sum);
    }
  }

  static final class BaseCounts extends Counting {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      count(input);
      out.emit(input.getValues());
    }
  }

  static final class Scratch extends Hazards.Relay {
    private final StringBuilder text = new StringBuilder();
    private final List<Object> row = new ArrayList<>();
    private String current;

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      current = input.getString(0);
      text.setLength(0);
      text.append(current);
      row.add(text.toString());
      out.emit(List.copyOf(row));
      row.clear();
    }
  }

  static final class Cached extends Hazards.Relay {
    private final Map<String, Pattern> compiled = new HashMap<>();

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      out.emit(new Values(compiled.computeIfAbsent(input.getString(0), Pattern::compile)));
    }
  }

  static final class Progress extends Hazards.Relay {
    private long seen;

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      if (++seen % 1000 == 0) {
        System.out.println("Seen: " + seen);
      }
    }
  }

  static final class Acking extends Batching {
    private final List<Tuple> window = new ArrayList<>();

    @Override
    public void execute(Tuple input) {
      window.add(input);
      out.ack(input);
    }
  }

  static class Batching extends BaseRichBolt {
    private final List<Tuple> unacked = new ArrayList<>();
    private final List<Object> rows = new ArrayList<>();
    transient OutputCollector out;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector given) {
      out = given;
    }

    @Override
    public void execute(Tuple input) {
      unacked.add(input);
      rows.add(input.getValue(0));
      if (rows.size() == 100) {
        unacked.forEach(out::ack);
        unacked.clear();
        rows.clear();
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
