import java.util.Date;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.grouping.LoadMapping;
import org.apache.storm.state.DefaultStateSerializer;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** A main for Storm 1 whose code does not show its age, but relies on that Storm's defaults. */
public final class Plain {
  public static void main(String[] args) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    builder.setBolt("a", new Seven()).shuffleGrouping("words");
    builder.setBolt("b", new Casting()).customGrouping("a", new First()).addConfiguration("own", 2);
    builder.setBolt("c", new Casting()).shuffleGrouping("b").addConfiguration("own", 2);
    Config conf = new Config();
    conf.setNumWorkers(2);
    conf.put("sizes", List.of(1));
    StormSubmitter.submitTopology("plain", conf, builder.createTopology());
  }

  static final class Seven extends ShellBolt implements IRichBolt {
    Seven() {
      super(
          "sh",
          "-c",
          """
          printf '{"pid":%d}\\nend\\n{"command":"emit","tuple":[7]}\\nend\\n' $$
          cat >/dev/null
          """);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return null;
    }
  }

  static final class Casting extends BaseBasicBolt {
    private long sum;

    @Override
    public void prepare(Map conf, TopologyContext context) {
      var states = new DefaultStateSerializer<Long>();
      sum = states.deserialize(states.serialize((Long) conf.get("own")));
      sum +=
          (Long) ((List) conf.get("sizes")).get(0)
              + (Integer) conf.get("storm.zookeeper.retry.times");
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      System.out.println(input.getSourceComponent() + " makes " + (sum + input.getLong(0)));
      out.emit(new Values(sum + input.getLong(0), new Date(0)));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "date"));
    }
  }

  static final class First implements LoadAwareCustomStreamGrouping {
    private List<Integer> first;

    @Override
    public void prepare(WorkerTopologyContext context, GlobalStreamId id, List<Integer> tasks) {
      first = List.of(tasks.get(0));
    }

    @Override
    public List<Integer> chooseTasks(int sender, List<Object> values) {
      return first;
    }

    @Override
    public List<Integer> chooseTasks(int sender, List<Object> values, LoadMapping load) {
      return first;
    }
  }
}
