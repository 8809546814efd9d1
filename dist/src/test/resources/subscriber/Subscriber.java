import java.util.Map;
import org.apache.storm.StormSubmitter;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.kafka.spout.ManualPartitionSubscription;
import org.apache.storm.kafka.spout.NamedSubscription;
import org.apache.storm.kafka.spout.NamedTopicFilter;
import org.apache.storm.kafka.spout.RoundRobinManualPartitioner;
import org.apache.storm.kafka.spout.Subscription;
import org.apache.storm.topology.TopologyBuilder;

/** Its arguments are the broker, a topic that is also the group, and "named" or "manual". */
public class Subscriber {
  public static void main(String[] args) throws Exception {
    Subscription subscription =
        args[2].equals("named")
            ? new NamedSubscription(args[1])
            : new ManualPartitionSubscription(
                new RoundRobinManualPartitioner(), new NamedTopicFilter(args[1]));
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(
        "spout",
        new KafkaSpout<>(
            new KafkaSpoutConfig.Builder<>(args[0], subscription)
                .setProp("group.id", args[1])
                .setProp(
                    "key.deserializer", "org.apache.kafka.common.serialization.StringDeserializer")
                .setProp(
                    "value.deserializer",
                    "org.apache.kafka.common.serialization.StringDeserializer")
                .build()));
    StormSubmitter.submitTopology("subscriber", Map.of(), builder.createTopology());
  }
}
