package dev.landfall.examples;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * The word count with Storm's stateful bolt, which names no state provider. Each task prints the
 * counts that it finds.
 */
public final class StatefulWordCount {
  private StatefulWordCount() {}

  public static void main(String[] args) throws Exception {
    StormSubmitter.submitTopology("word-count", new Config(), topology());
  }

  public static StormTopology topology() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("spout", new ListSpout(new Fields("sentence"), WordCount.SENTENCES, 1));
    builder.setBolt("split", new WordCount.Split(), 2).shuffleGrouping("spout");
    builder.setBolt("count", new Count(), 3).fieldsGrouping("split", new Fields("word"));
    return builder.createTopology();
  }

  private static final class Count extends BaseStatefulBolt<KeyValueState<String, Long>> {
    private static final long serialVersionUID = 1L;

    private transient @Nullable OutputCollector collector;
    private transient @Nullable KeyValueState<String, Long> counts;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
    }

    @Override
    public void initState(KeyValueState<String, Long> state) {
      counts = state;
      state.forEach(
          entry -> System.out.println("found " + entry.getKey() + " " + entry.getValue()));
    }

    @Override
    public void execute(Tuple input) {
      KeyValueState<String, Long> state = requireNonNull(counts);
      state.put(input.getString(0), state.get(input.getString(0), 0L) + 1);
      requireNonNull(collector).ack(input);
    }
  }
}
