package dev.landfall.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.Ports;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** A real Kafka broker in this JVM, on loopback. */
final class KafkaBroker implements AutoCloseable {
  static final int PARTITIONS = 4;

  final String address = "127.0.0.1:" + Ports.free();
  private final Path folder = Files.createTempDirectory("kafka");
  private final KafkaRaftServer server;
  private final Admin admin;
  private final KafkaProducer<String, String> producer;

  /** Gives the tests of all classes one broker, which starts when the first of them needs it. */
  static final class Shared extends TypeBasedParameterResolver<KafkaBroker> {
    @Override
    public KafkaBroker resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(KafkaBroker.class, type -> start(), KafkaBroker.class);
    }

    private static KafkaBroker start() {
      try {
        return new KafkaBroker();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private KafkaBroker() throws IOException {
    Path settings =
        Files.writeString(
            folder.resolve("broker.properties"),
            """
        process.roles=broker,controller
        node.id=1
        listeners=PLAINTEXT://%s,CONTROLLER://127.0.0.1:%d
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@127.0.0.1:%2$d
        log.dirs=%s
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
        group.initial.rebalance.delay.ms=0
        log.cleaner.dedupe.buffer.size=2097152
        """
                .formatted(address, Ports.free(), folder.resolve("log")));
    String[] format = {"format", "-t", Uuid.randomUuid().toString(), "-c", settings.toString()};
    assertThat(
            StorageTool.execute(
                format, new PrintStream(OutputStream.nullOutputStream(), false, UTF_8)))
        .isZero();
    server =
        new KafkaRaftServer(
            KafkaConfig.fromProps(Utils.loadProps(settings.toString())), Time.SYSTEM);
    server.startup();
    admin = Admin.create(client());
    producer = new KafkaProducer<>(client(), new StringSerializer(), new StringSerializer());
  }

  String newTopic() throws Exception {
    String name = UUID.randomUUID().toString();
    admin.createTopics(List.of(new NewTopic(name, PARTITIONS, (short) 1))).all().get();
    return name;
  }

  int partitions(String topic) throws Exception {
    return admin
        .describeTopics(List.of(topic))
        .allTopicNames()
        .get()
        .get(topic)
        .partitions()
        .size();
  }

  /** Writes the numbers of that range, spread over the partitions. */
  void produce(String topic, int from, int to) {
    for (int n = from; n < to; n++) {
      var unused =
          producer.send(new ProducerRecord<>(topic, n % PARTITIONS, "key", Integer.toString(n)));
    }
    producer.flush();
  }

  /** Returns all values that the topic has now. */
  List<String> read(String topic) {
    List<TopicPartition> partitions =
        IntStream.range(0, PARTITIONS).mapToObj(index -> new TopicPartition(topic, index)).toList();
    try (var consumer =
        new KafkaConsumer<>(client(), new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      long size = consumer.endOffsets(partitions).values().stream().mapToLong(end -> end).sum();
      List<String> values = new ArrayList<>();
      while (values.size() < size) {
        consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
      }
      return values;
    }
  }

  /** Returns how many records the group has committed. */
  long committed(String group) throws Exception {
    return admin
        .listConsumerGroupOffsets(group)
        .partitionsToOffsetAndMetadata()
        .get()
        .values()
        .stream()
        .mapToLong(OffsetAndMetadata::offset)
        .sum();
  }

  private Map<String, Object> client() {
    return Map.of("bootstrap.servers", address);
  }

  @Override
  public void close() throws IOException {
    producer.close();
    admin.close();
    server.shutdown();
    server.awaitShutdown();
    Utils.delete(folder.toFile());
  }
}
