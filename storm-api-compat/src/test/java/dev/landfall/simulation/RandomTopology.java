package dev.landfall.simulation;

import dev.landfall.driver.TopologyTestDriver;
import dev.landfall.internal.plan.Plan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.storm.Config;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;

/** Makes a topology and its conf from a seed. */
final class RandomTopology {
  static final String STREAM = Utils.DEFAULT_STREAM_ID;
  static final String DIRECT_STREAM = "direct";

  /** {@code id} is unique and rises with each emit. {@code hops} bounds the laps of a cycle. */
  static final Fields FIELDS = new Fields("id", "key", "hops");

  static final Duration TIMEOUT = Duration.ofSeconds(2);

  private RandomTopology() {}

  static Plan of(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    TopologyBuilder builder = new TopologyBuilder();
    List<String> upstream = new ArrayList<>();
    for (int i = random.nextInt(1, 3); i > 0; i--) {
      upstream.add("spout" + i);
      int executors = random.nextInt(1, 3);
      builder
          .setSpout("spout" + i, new ReplayingSpout(), executors)
          .setNumTasks(executors + random.nextInt(2));
    }
    int bolts = random.nextInt(1, 5);
    for (int i = 0; i < bolts; i++) {
      int executors = random.nextInt(1, 4);
      BoltDeclarer bolt =
          builder
              .setBolt("bolt" + i, new RandomBolt(random.nextInt(4) == 0), executors)
              .setNumTasks(executors + random.nextInt(2));
      subscribe(bolt, upstream.get(random.nextInt(upstream.size())), random);
      if (random.nextInt(3) == 0) {
        subscribe(bolt, upstream.get(random.nextInt(upstream.size())), random);
      }
      if (random.nextInt(5) == 0) {
        subscribe(bolt, "bolt" + random.nextInt(i, bolts), random); // May close a cycle.
      }
      upstream.add("bolt" + i);
    }
    Config conf = new Config();
    conf.setNumWorkers(random.nextInt(1, 4));
    conf.setMessageTimeoutSecs((int) TIMEOUT.toSeconds());
    conf.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 2 << random.nextInt(6));
    // Few polls of an idle spout keep a long wait for a timeout cheap.
    conf.put(Config.TOPOLOGY_SPOUT_WAIT_PROGRESSIVE_LEVEL3_SLEEP_MILLIS, 20);
    if (random.nextBoolean()) {
      conf.setMaxSpoutPending(random.nextInt(1, 20));
    }
    return TopologyTestDriver.planOf(builder, conf);
  }

  static void declare(OutputFieldsDeclarer declarer) {
    declarer.declareStream(STREAM, FIELDS);
    declarer.declareStream(DIRECT_STREAM, true, FIELDS);
  }

  /** Returns the tasks to which the context's task may emit directly, in ascending order. */
  static List<Integer> directTargets(TopologyContext context) {
    return context.getThisTargets().getOrDefault(DIRECT_STREAM, Map.of()).keySet().stream()
        .flatMap(bolt -> context.getComponentTasks(bolt).stream())
        .sorted()
        .toList();
  }

  private static void subscribe(BoltDeclarer bolt, String source, SplittableRandom random) {
    switch (random.nextInt(8)) {
      case 0 -> bolt.shuffleGrouping(source);
      case 1 -> bolt.fieldsGrouping(source, new Fields("key"));
      case 2 -> bolt.allGrouping(source);
      case 3 -> bolt.globalGrouping(source);
      case 4 -> bolt.localOrShuffleGrouping(source);
      case 5 -> bolt.noneGrouping(source);
      case 6 -> bolt.partialKeyGrouping(source, new Fields("key"));
      default -> bolt.directGrouping(source, DIRECT_STREAM);
    }
  }
}
