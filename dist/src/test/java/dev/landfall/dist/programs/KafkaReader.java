package dev.landfall.dist.programs;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.storm.StormSubmitter;
import org.apache.storm.kafka.spout.DefaultRecordTranslator;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.kafka.spout.KafkaSpoutConfig.ProcessingGuarantee;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/** Its arguments are the broker, a topic that is also the group, and the processing guarantee. */
public final class KafkaReader {
  public static final int GROWN_PARTITIONS = 6;

  private KafkaReader() {}

  public static void main(String[] args) throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout(
        "spout",
        new KafkaSpout<>(
            KafkaSpoutConfig.builder(args[0], args[1])
                .setProp("group.id", args[1])
                .setRecordTranslator(new SkipFirst(args[0]))
                .setOffsetCommitPeriodMs(200)
                .setProp("metadata.max.age.ms", 200)
                .setPartitionRefreshPeriodMs(200)
                .setProcessingGuarantee(ProcessingGuarantee.valueOf(args[2]))
                .build()),
        2);
    builder.setBolt("count", new TestWordCounter(), 2).fieldsGrouping("spout", new Fields("topic"));
    StormSubmitter.submitTopology("reader", Map.of(), builder.createTopology());
  }

  /**
   * The spout counts a record that is filtered out as acked, and commits that on its timer or when
   * its partitions change. So the topic grows just then.
   */
  private static final class SkipFirst extends DefaultRecordTranslator<String, String> {
    private final String broker;

    SkipFirst(String broker) {
      this.broker = broker;
    }

    @Override
    public List<Object> apply(ConsumerRecord<String, String> record) {
      if (!record.value().equals("0")) {
        return super.apply(record);
      }
      try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker))) {
        admin
            .createPartitions(Map.of(record.topic(), NewPartitions.increaseTo(GROWN_PARTITIONS)))
            .all()
            .get();
      } catch (ExecutionException | InterruptedException e) {
        throw new IllegalStateException(e);
      }
      return null;
    }
  }
}
