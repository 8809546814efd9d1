package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.conformance.internal.harness.EnginePool;
import dev.landfall.conformance.internal.oracle.LoopbackZooKeeper;
import dev.landfall.conformance.internal.trace.Trace;
import dev.landfall.dist.programs.KafkaReader;
import dev.landfall.dist.programs.KafkaTopologies;
import dev.landfall.dist.programs.RestingSpouts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.kafka.spout.FirstPollOffsetStrategy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The stock connector against a real broker, handed over between real Storm and each backend. */
@Tag("full")
@Order(4)
@ExtendWith(KafkaBroker.Shared.class)
@Execution(ExecutionMode.CONCURRENT)
class KafkaIT {
  private static final int STEP = 100;
  private static final String[] LIBRARIES = {"jackson-", "commons-lang", "guava", "failureaccess"};
  private static KafkaBroker broker;
  private static EnginePool clusters;

  @BeforeAll
  static void start(KafkaBroker shared, @TempDir Path folder) throws IOException {
    broker = shared;
    clusters = Connectors.clusters(folder, jars());
  }

  /** The connector, with all that it needs. */
  static List<Path> jars() {
    return Stream.of(
            Connectors.jars("storm-kafka-client", "kafka-clients"), Connectors.jars(LIBRARIES))
        .flatMap(List::stream)
        .toList();
  }

  @AfterAll
  static void stop() throws IOException {

    clusters.close();
  }

  @Test
  void theGroupResumesAtItsOffsetsInBothDirectionsEvenIfTheSpoutWouldRewindOrSkip()
      throws Exception {
    String in = broker.newTopic();
    String out = broker.newTopic();
    int produced = 0;
    for (String each : List.of("storm", "flink", "storm", "beam", "storm")) {
      broker.produce(in, produced, produced + STEP);
      int total = produced += STEP;
      clusters
          .get(each)
          .run(
              run -> {
                FirstPollOffsetStrategy start =
                    switch (each) {
                      case "flink" -> FirstPollOffsetStrategy.EARLIEST;
                      case "beam" -> FirstPollOffsetStrategy.LATEST;
                      default -> FirstPollOffsetStrategy.UNCOMMITTED_EARLIEST;
                    };
                run.submit(
                    KafkaTopologies.relay(broker.address, in, out, start).createTopology(),
                    Map.of("landfall.kafka.resume", true),
                    null);
                await().atMost(Duration.ofMinutes(3)).until(() -> broker.committed(in) == total);
                run.kill();
                run.await(1, "cleanup"); // Storm's worker outlives its listing.
              });
      assertThat(broker.read(out))
          .as("after " + each)
          .containsExactlyInAnyOrderElementsOf(numbers(0, total));
    }
  }

  @ParameterizedTest
  @CsvSource({"flink, true", "flink, false", "beam, true", "beam, false"})
  void tridentGoesOnWhereStormStopped(String engine, boolean isOpaque, @TempDir Path data)
      throws Exception {
    String topic = broker.newTopic();
    try (var zooKeeper = new LoopbackZooKeeper(data)) {
      Map<String, Object> conf =
          Map.of(
              Config.TRANSACTIONAL_ZOOKEEPER_SERVERS,
              List.of("127.0.0.1"),
              Config.TRANSACTIONAL_ZOOKEEPER_PORT,
              zooKeeper.port());
      StormTopology topology =
          KafkaTopologies.trident(
              topic,
              RestingSpouts.of(KafkaTopologies.smallBatches(broker.address, topic), isOpaque));
      int produced = 0;
      for (String each : List.of("storm", engine)) {
        int from = produced;
        broker.produce(topic, from, produced += STEP);
        Trace trace =
            clusters
                .get(each)
                .run(
                    run -> {
                      run.submit(topology, conf, null);
                      run.await(STEP, "row");
                      // The connector would replay an empty batch as the record before it.
                      run.journal().signal("rest");
                      run.await(1, "resting");
                      run.kill();
                      run.await(2, "cleanup");
                    });
        assertThat(trace.facts("row"))
            .as("on " + each)
            .containsExactlyInAnyOrderElementsOf(numbers(from, produced));
      }
    }
  }

  @Test
  void theConnectorOfStorm26WorksOnFlink(@TempDir Path folder) throws Exception {
    assertTheConnectorOfStorm26Works("flink", folder);
  }

  @Test
  @Tag("exhaustive")
  void theConnectorOfStorm26WorksOnBeam(@TempDir Path folder) throws Exception {
    assertTheConnectorOfStorm26Works("beam", folder);
  }

  /** The Trident emitters of that connector lack methods that are abstract now. */
  private static void assertTheConnectorOfStorm26Works(String engine, Path folder)
      throws Exception {
    List<Path> jars = new ArrayList<>(Connectors.jars(LIBRARIES));
    jars.add(Home.outsideJar("storm-kafka-client-2.6.0"));
    jars.add(Home.outsideJar("kafka-clients-3.9.1"));
    try (EnginePool old = Connectors.clusters(folder, jars)) {
      for (boolean isOpaque : List.of(true, false)) {
        String topic = broker.newTopic();
        broker.produce(topic, 0, STEP);
        Trace trace =
            old.get(engine)
                .run(
                    run -> {
                      run.submitBuiltThere(
                          KafkaTopologies.tridentLater(broker.address, topic, isOpaque), Map.of());
                      run.await(STEP, "row");
                    });
        assertThat(trace.facts("row"))
            .as(isOpaque ? "opaque" : "transactional")
            .containsExactlyInAnyOrderElementsOf(numbers(0, STEP));
      }
    }
  }

  @Test
  void verifyReadsATopicAndCommitsNothing(@TempDir Path folder) throws Exception {
    String topic = broker.newTopic();
    broker.produce(topic, 0, STEP);
    List<Object> command =
        new ArrayList<>(
            List.of(
                "verify",
                Home.packPrograms(folder.resolve("app.jar")),
                KafkaReader.class.getName(),
                "--seconds=15",
                broker.address,
                topic));
    jars().forEach(jar -> command.add("--jars=" + jar));

    try (Child eager = Child.landfall(folder, append(command, "AT_MOST_ONCE"))) {
      eager.assertExits(1);
      assertThat(eager.out()).contains("commits as it reads (ProcessingGuarantee.AT_MOST_ONCE)");
    }
    assertThat(Child.landfall(folder, append(command, "AT_LEAST_ONCE")).result())
        .containsPattern("spout +default +count +fields +in order +equal +99 +99");
    assertThat(broker.partitions(topic)).isEqualTo(KafkaReader.GROWN_PARTITIONS);
    assertThat(broker.committed(topic)).isZero();
  }

  @Test
  void verifyRecordsASpoutOfStorm1UnlessItJoinsItsGroup(@TempDir Path folder) throws Exception {
    String topic = broker.newTopic();
    broker.produce(topic, 0, STEP);
    Path connector = Home.outsideJar("storm-kafka-client-1.2.4");
    Path client = Home.outsideJar("kafka-clients-3.9.1");
    List<Object> command =
        new ArrayList<>(
            List.of(
                "verify",
                OldJar.compile("subscriber", "1.2.2", folder, connector, client),
                "Subscriber",
                "--tuples=" + STEP,
                "--seconds=60",
                "--jars=" + connector,
                "--jars=" + client,
                broker.address,
                topic));
    Connectors.jars(LIBRARIES).forEach(jar -> command.add("--jars=" + jar));

    try (Child member = Child.landfall(folder, append(command, "named"))) {
      member.assertExits(1);
      assertThat(member.out()).contains("\"spout\" joins its consumer group (NamedSubscription)");
      assertThat(member.err()).doesNotContain("The recording starts");
    }
    assertThat(Child.landfall(folder, append(command, "manual")).result())
        .containsPattern("spout +default .* equal +100 +100");
    assertThat(broker.committed(topic)).isZero();
  }

  private static Object[] append(List<Object> command, String last) {
    return Stream.concat(command.stream(), Stream.of(last)).toArray();
  }

  private static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(Integer::toString).toList();
  }
}
