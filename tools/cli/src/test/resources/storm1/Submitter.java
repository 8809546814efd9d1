import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.LocalCluster;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.testing.MemoryTransactionalSpout;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.DisruptorQueue;
import org.apache.storm.utils.NimbusClient;

/** A main for Storm 1, whose argument picks the topology. Only some need what Storm 2 removed. */
public final class Submitter {
  public static void main(String[] args) throws Exception {
    Config conf = new Config();
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    switch (args[0]) {
      case "transactional" -> new MemoryTransactionalSpout(Map.of(), new Fields("word"), 3);
      case "queue" -> {
        builder.setBolt("queue", new Queueing()).shuffleGrouping("words");
        new LocalCluster().submitTopology("queue", conf, builder.createTopology());
      }
      default -> {
        StormSubmitter.submitTopology("listed", conf, builder.createTopology());
        Nimbus.Client nimbus = NimbusClient.getConfiguredClient(conf).getClient();
        System.out.println("sees " + nimbus.getClusterInfo().get_topologies().get(0).get_name());
      }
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
}
