package dev.landfall.benchmarks.internal.workload;

import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;

/** Fills the topic that {@link KafkaToKafka} reads, with a JSON object for each sentence. */
public final class KafkaInput {
  static final String BROKER = "127.0.0.1:9092";
  static final String TOPIC = "sentences";

  /** More than any system reads in a run of the usual length. */
  static final int RECORDS = 12_000_000;

  private KafkaInput() {}

  public static void main(String[] args) throws ExecutionException, InterruptedException {
    Map<String, Object> settings = Map.of("bootstrap.servers", BROKER, "batch.size", 512 * 1024);
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      for (int n = 0; n < RECORDS; n++) {
        String json = "{\"id\":" + n + ",\"lang\":\"en\",\"text\":\"" + Corpus.sentence(n) + "\"}";
        Future<RecordMetadata> written = producer.send(new ProducerRecord<>(TOPIC, json));
        if (n == 0 || n == RECORDS - 1) {
          written.get();
        }
      }
    }
  }
}
