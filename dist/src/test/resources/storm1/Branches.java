import java.util.Date;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.LocalCluster;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.scheduler.resource.strategies.scheduling.DefaultResourceAwareStrategy;
import org.apache.storm.shade.org.json.simple.JSONValue;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.DisruptorQueue;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/** A main for Storm 1, whose argument picks the topology. Only some need what Storm 2 removed. */
public final class Branches {
  public static void main(String[] args) throws Exception {
    Config conf = new Config();
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    switch (args[0]) {
      case "queue" -> {
        builder.setBolt("queue", new Queueing()).shuffleGrouping("words");
        new LocalCluster().submitTopology("queue", conf, builder.createTopology());
      }
      default -> {
        builder.setBolt("a", new Dating()).shuffleGrouping("words");
        builder.setBolt("b", new Dating()).shuffleGrouping("a");
        builder.addWorkerHook(new Hook());
        conf.setNumWorkers(2);
        conf.setTopologyStrategy(DefaultResourceAwareStrategy.class);
        StormSubmitter.submitTopology("mended", conf, builder.createTopology());
        Nimbus.Client nimbus = NimbusClient.getConfiguredClient(conf).getClient();
        System.out.println("listed " + nimbus.getClusterInfo().get_topologies().get(0).get_name());
        System.out.println("parsed " + JSONValue.parse("7").getClass() + Utils.getInt(null, 8));
      }
    }
  }

  /** Storm 1 sent a Date between workers without a Kryo registration. */
  static final class Dating extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      System.out.println(
          input.getValue(0).getClass()
              + " from "
              + input.getSourceGlobalStreamid().get_componentId());
      out.emit(new Values(new Date(0)));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("date"));
    }
  }

  static final class Queueing extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      DisruptorQueue queue = null;
      queue.publish(input);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  static final class Hook extends BaseWorkerHook {
    @Override
    public void start(Map conf, WorkerTopologyContext context) {
      System.out.println("hooked");
    }
  }
}
