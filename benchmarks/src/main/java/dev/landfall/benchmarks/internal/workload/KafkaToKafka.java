package dev.landfall.benchmarks.internal.workload;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.benchmarks.internal.workload.SharedCounters.Cell;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.kafka.bolt.KafkaBolt;
import org.apache.storm.kafka.bolt.PreparableCallback;
import org.apache.storm.kafka.spout.FirstPollOffsetStrategy;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/** Storm's Kafka spout and bolt at their defaults, with a bolt between them that parses JSON. */
final class KafkaToKafka {
  private KafkaToKafka() {}

  static StormTopology of(String file) {
    Properties producer = new Properties();
    producer.put("bootstrap.servers", KafkaInput.BROKER);
    producer.put("key.serializer", StringSerializer.class.getName());
    producer.put("value.serializer", StringSerializer.class.getName());
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("spout", new StoppableSpout(file));
    builder.setBolt("parse", new Parse(), 2).shuffleGrouping("spout");
    builder
        .setBolt(
            "sink",
            new KafkaBolt<String, String>()
                .withProducerProperties(producer)
                .withTopicSelector("texts")
                .withProducerCallback(new Written(file)))
        .shuffleGrouping("parse");
    return builder.createTopology();
  }

  /** Only adds what the driver needs: it counts, and stops when it is told to. */
  private static final class StoppableSpout extends KafkaSpout<String, String> {
    private static final long serialVersionUID = 1L;

    private final String file;
    private transient @Nullable SharedCounters counters;

    StoppableSpout(String file) {
      super(
          KafkaSpoutConfig.builder(KafkaInput.BROKER, KafkaInput.TOPIC)
              .setProp("group.id", "benchmark")
              .setFirstPollOffsetStrategy(FirstPollOffsetStrategy.EARLIEST)
              .build());
      this.file = file;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      SharedCounters cells = new SharedCounters(file);
      counters = cells;
      super.open(
          conf,
          context,
          new SpoutOutputCollector(out) {
            @Override
            public List<Integer> emit(String stream, List<Object> values, Object id) {
              cells.add(Cell.EMITTED, 1);
              return out.emit(stream, values, id);
            }
          });
    }

    @Override
    public void nextTuple() {
      SharedCounters cells = requireNonNull(counters);
      if (cells.get(Cell.PHASE) == SharedCounters.STOPPING) {
        cells.set(Cell.HAS_STOPPED, 1);
      } else {
        super.nextTuple();
      }
    }

    @Override
    public void ack(Object id) {
      requireNonNull(counters).add(Cell.ACKED, 1);
      super.ack(id);
    }
  }

  private static final class Parse extends BaseBasicBolt {
    private static final long serialVersionUID = 1L;
    private static final ObjectMapper JSON = new ObjectMapper();

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      try {
        JsonNode record = JSON.readTree(input.getStringByField("value"));
        collector.emit(new Values(record.get("id").asText(), record.get("text").asText()));
      } catch (JsonProcessingException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("key", "message"));
    }
  }

  /** Counts what the broker has confirmed. */
  private static final class Written implements PreparableCallback {
    private static final long serialVersionUID = 1L;

    private final String file;
    private transient @Nullable SharedCounters counters;

    Written(String file) {
      this.file = file;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      counters = new SharedCounters(file);
    }

    @Override
    public void onCompletion(RecordMetadata record, @Nullable Exception failure) {
      if (failure == null) {
        requireNonNull(counters).count(0, 1, record.serializedValueSize());
      }
    }
  }
}
