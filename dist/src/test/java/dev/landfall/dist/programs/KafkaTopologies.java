package dev.landfall.dist.programs;

import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeFilter;
import dev.landfall.conformance.internal.requests.Request;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.kafka.bolt.KafkaBolt;
import org.apache.storm.kafka.bolt.mapper.FieldNameBasedTupleToKafkaMapper;
import org.apache.storm.kafka.spout.FirstPollOffsetStrategy;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutConfig;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutOpaque;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutTransactional;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.spout.ITridentDataSource;
import org.apache.storm.tuple.Fields;

/** Topologies of storm-kafka-client's own components. */
public final class KafkaTopologies {
  private KafkaTopologies() {}

  /** Copies one topic to another, in a group named after the first. */
  public static TopologyBuilder relay(
      String broker, String in, String out, FirstPollOffsetStrategy start) {
    var producer = new Properties();
    producer.putAll(
        Map.of(
            "bootstrap.servers",
            broker,
            "key.serializer",
            StringSerializer.class.getName(),
            "value.serializer",
            StringSerializer.class.getName()));
    var builder = new TopologyBuilder();
    builder.setSpout(
        "spout",
        new KafkaSpout<>(
            KafkaSpoutConfig.builder(broker, in)
                .setProp("group.id", in)
                .setFirstPollOffsetStrategy(start)
                .setOffsetCommitPeriodMs(200)
                .build()),
        2);
    builder
        .setBolt(
            "bolt",
            new KafkaBolt<String, String>()
                .withProducerProperties(producer)
                .withTopicSelector(out)
                .withTupleToKafkaMapper(new FieldNameBasedTupleToKafkaMapper<>("key", "value")),
            2)
        .shuffleGrouping("spout");
    builder.setBolt("probe", new ProbeBolt()).shuffleGrouping("spout");
    return builder;
  }

  public static KafkaTridentSpoutConfig<String, String> smallBatches(String broker, String topic) {
    return KafkaTridentSpoutConfig.builder(broker, topic)
        .setProp("max.poll.records", 10)
        .setPollTimeoutMs(50)
        .build();
  }

  public static Request tridentLater(String broker, String topic, boolean isOpaque) {
    return () ->
        trident(
            topic,
            isOpaque
                ? new KafkaTridentSpoutOpaque<>(smallBatches(broker, topic))
                : new KafkaTridentSpoutTransactional<>(smallBatches(broker, topic)));
  }

  /** Notes each value as a "row", and the end of each batch as a "batch". */
  public static StormTopology trident(String topic, ITridentDataSource spout) {
    var trident = new TridentTopology();
    trident
        .newStream(topic, spout)
        .parallelismHint(2)
        .project(new Fields("value"))
        .shuffle()
        .filter(new ProbeFilter("row"))
        .aggregate(new Count(), new Fields("n"))
        .filter(new ProbeFilter("batch"));
    return trident.build();
  }
}
