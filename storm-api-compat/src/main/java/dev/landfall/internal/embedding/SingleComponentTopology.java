package dev.landfall.internal.embedding;

import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.plan.Submission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.apache.storm.Config;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.BasicBoltExecutor;
import org.apache.storm.topology.IBasicBolt;
import org.apache.storm.topology.IComponent;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.IStatefulComponent;
import org.apache.storm.topology.IWindowedBolt;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.WindowedBoltExecutor;
import org.apache.storm.trident.partition.IdentityGrouping;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * Makes the small topology in which one spout or bolt runs alone. Each of its tasks runs in an
 * {@link InProcessTopology} of its own.
 */
public final class SingleComponentTopology {
  /** Whatever waits in a queue is also in the checkpoint, so queues are short. */
  private static final int QUEUE_SIZE = 1024;

  private SingleComponentTopology() {}

  /** Returns the source of a bolt's tuples, unless the user names another. */
  public static GlobalStreamId defaultSource() {
    return new GlobalStreamId("input", Utils.DEFAULT_STREAM_ID);
  }

  public static Embedding spout(
      String id, IRichSpout spout, Map<String, Object> conf, boolean isAtMostOnce) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(id, spout);
    return embed(id, builder, conf, 1, isAtMostOnce);
  }

  /** {@code source} and {@code fields} describe the tuples that the bolt gets. */
  public static Embedding bolt(
      String id,
      IComponent bolt,
      Map<String, Object> conf,
      boolean hasAcks,
      GlobalStreamId source,
      List<String> fields) {
    TopologyBuilder builder = new TopologyBuilder();
    builder
        .setBolt(id, new OrderedAckBolt(asRich(id, bolt)))
        .customGrouping(source.get_componentId(), source.get_streamId(), new IdentityGrouping());
    Map<String, Object> all = new HashMap<>(conf);
    // An input spout's trees do not time out anyway. With this setting Storm also accepts a window
    // that is longer than the timeout.
    all.putIfAbsent(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false);
    if (id.equals(source.get_componentId())) {
      throw new IllegalArgumentException(
          "Bolt \"%s\" has the id of its source. Give it another, or rename the source with withSource."
              .formatted(id));
    }
    if (bolt instanceof IWindowedBolt windowed) {
      Map<String, Object> window =
          Utils.merge(
              all, Objects.requireNonNullElse(windowed.getComponentConfiguration(), Map.of()));
      checkWindow(id, window);
      if (windowed.getTimestampExtractor() == null
          && window.containsKey(Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_COUNT)) {
        all.putIfAbsent(NativeInput.END_WAIT, 0); // Only more input could fire a count window.
      }
    }
    Embedding embedding = embed(id, builder, all, hasAcks ? 1 : 0, !hasAcks);
    embedding.addInput(source.get_componentId(), fields);
    embedding.addOutput(id, OrderedAckBolt.ACK_STREAM);
    return embedding;
  }

  /** Returns how many tasks the component allows. */
  public static int maxTasks(Submission submission, String id) {
    Map<String, Object> conf =
        Confs.ofComponent(
            submission.conf(), Utils.getComponentCommon(submission.userTopology(), id));
    return ObjectReader.getInt(conf.get(Config.TOPOLOGY_MAX_TASK_PARALLELISM), Integer.MAX_VALUE);
  }

  public static void checkTasks(Submission submission, String id, int tasks) {
    int max = maxTasks(submission, id);
    if (tasks > max) {
      throw new IllegalArgumentException(
          "\"%s\" would have %d tasks, but its %s is %d. Give it no more than that."
              .formatted(id, tasks, Config.TOPOLOGY_MAX_TASK_PARALLELISM, max));
    }
  }

  private static Embedding embed(
      String id,
      TopologyBuilder builder,
      Map<String, Object> conf,
      int ackers,
      boolean isAtMostOnce) {
    Map<String, Object> all = new HashMap<>(conf);
    all.put(Config.TOPOLOGY_WORKERS, 1);
    all.put(Config.TOPOLOGY_ACKER_EXECUTORS, ackers);
    all.putIfAbsent(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, QUEUE_SIZE);
    // A component's id may hold what a topology's name may not.
    return new Embedding(id.replaceAll("[./:\\\\]", "-"), all, create(builder), isAtMostOnce);
  }

  private static StormTopology create(TopologyBuilder builder) {
    try {
      return builder.createTopology();
    } catch (IllegalStateException notSerializable) {
      throw new IllegalArgumentException(notSerializable.getMessage(), notSerializable);
    }
  }

  private static IRichBolt asRich(String id, IComponent bolt) {
    if (bolt instanceof IStatefulComponent) {
      throw new IllegalArgumentException(
          "Bolt \"%s\" is stateful, and so needs Storm's checkpoint spout. Put it in a topology, and embed that."
              .formatted(id));
    } else if (bolt instanceof IRichBolt rich) {
      return rich;
    } else if (bolt instanceof IBasicBolt basic) {
      return new BasicBoltExecutor(basic);
    } else if (bolt instanceof IWindowedBolt windowed) {
      return new WindowedBoltExecutor(windowed);
    }
    throw new IllegalArgumentException(
        "\"%s\" is a %s. Give an IRichBolt, an IBasicBolt or an IWindowedBolt."
            .formatted(id, bolt.getClass().getName()));
  }

  /** Storm refuses these only in prepare. */
  private static void checkWindow(String id, Map<String, Object> conf) {
    ToIntFunction<String> setting = key -> ObjectReader.getInt(conf.get(key), 0);
    int length = setting.applyAsInt(Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT);
    if (length == 0 && setting.applyAsInt(Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_DURATION_MS) == 0) {
      throw new IllegalArgumentException(
          "Bolt \"%s\" has no window. Call withWindow or withTumblingWindow on it.".formatted(id));
    }
    int held = length + setting.applyAsInt(Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_COUNT);
    int pending = setting.applyAsInt(Config.TOPOLOGY_MAX_SPOUT_PENDING);
    if (pending > 0 && held > pending) {
      throw new IllegalArgumentException(
          "The window of bolt \"%s\" may hold %d tuples, but %s is %d. Raise that."
              .formatted(id, held, Config.TOPOLOGY_MAX_SPOUT_PENDING, pending));
    }
  }
}
