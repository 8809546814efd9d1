package dev.landfall.dist.programs;

import java.util.List;
import java.util.Map;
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
  private KafkaReader() {}

  public static void main(String[] args) throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout(
        "spout",
        new KafkaSpout<>(
            KafkaSpoutConfig.builder(args[0], args[1])
                .setProp("group.id", args[1])
                .setRecordTranslator(new SkipFirst())
                .setOffsetCommitPeriodMs(200)
                .setProcessingGuarantee(ProcessingGuarantee.valueOf(args[2]))
                .build()),
        2);
    builder.setBolt("count", new TestWordCounter(), 2).fieldsGrouping("spout", new Fields("topic"));
    StormSubmitter.submitTopology("reader", Map.of(), builder.createTopology());
  }

  /** The spout counts a record that is filtered out as acked. */
  private static final class SkipFirst extends DefaultRecordTranslator<String, String> {
    @Override
    public List<Object> apply(ConsumerRecord<String, String> record) {
      return record.value().equals("0") ? null : super.apply(record);
    }
  }
}
