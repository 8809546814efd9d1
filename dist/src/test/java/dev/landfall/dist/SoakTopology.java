package dev.landfall.dist;

import static dev.landfall.dist.Faults.awaitRecovery;
import static java.util.stream.Collectors.joining;

import dev.landfall.dist.programs.KafkaNumbers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** A {@link KafkaNumbers} topology of three workers, and how far it has read its topic. */
record SoakTopology(CountingTopology counting, KafkaBroker broker, String topic) {
  static final int WORKERS = 3;

  static SoakTopology in(Path parent, String engine, KafkaBroker broker, String topic)
      throws IOException {
    return new SoakTopology(
        new CountingTopology(TopologyFolder.in(parent), engine, WORKERS), broker, topic);
  }

  TopologyFolder files() {
    return counting.files();
  }

  void submit(TestCluster cluster, Path jar, long zooKeeperPort) throws Exception {
    List<Object> arguments =
        new ArrayList<>(
            List.of(
                "--engine",
                counting.engine(),
                "--jars",
                KafkaIT.jars().stream().map(Path::toString).collect(joining(",")),
                jar,
                KafkaNumbers.class.getName(),
                files().folder(),
                broker.address,
                topic));
    List.of(
            "topology.workers=" + WORKERS,
            "topology.worker.childopts=-Xmx192m",
            "supervisor.worker.timeout.secs=15",
            "storm.zookeeper.servers=[\"127.0.0.1\"]",
            "storm.zookeeper.port=" + zooKeeperPort)
        .forEach(setting -> arguments.addAll(List.of("-c", setting)));
    cluster.landfall("jar", arguments.toArray()).result();
  }

  /** Whether Trident has stored, and each Kafka spout has committed, more than those records. */
  boolean hasPassed(int records) throws Exception {
    if (KafkaNumbers.sum(files().folder()) <= sumBelow(records)) {
      return false;
    }
    for (String strategy : KafkaNumbers.STRATEGIES) {
      if (committed(strategy) <= records) {
        return false;
      }
    }
    return true;
  }

  /**
   * Waits until each Kafka spout has delivered all records, and Trident's sum is exactly theirs.
   */
  void awaitExactly(int records) throws IOException {
    for (String strategy : KafkaNumbers.STRATEGIES) {
      awaitRecovery("the commits of " + strategy + " on " + counting.engine())
          .pollInterval(Duration.ofMillis(250))
          .until(() -> committed(strategy), committed -> committed == records);
      files().assertHasAll(strategy, records);
    }
    long expected = sumBelow(records);
    awaitRecovery("Trident's sum of " + expected + " on " + counting.engine())
        .until(() -> KafkaNumbers.sum(files().folder()), sum -> sum == expected);
  }

  /** Returns how often the Kafka spouts have delivered the records below {@code end}. */
  long deliveriesBelow(int end) throws IOException {
    long count = 0;
    for (String strategy : KafkaNumbers.STRATEGIES) {
      count += files().lines(strategy).stream().filter(n -> Integer.parseInt(n) < end).count();
    }
    return count;
  }

  private long committed(String strategy) throws Exception {
    return broker.committed(counting.name() + strategy);
  }

  private static long sumBelow(int end) {
    return LongStream.range(0, end).sum();
  }
}
