package dev.landfall.internal.embedding;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.Thrift;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.StreamInfo;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.SpoutDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.trident.partition.IdentityGrouping;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * Adds input spouts and output bolts to a topology, while a native program is being built. Each
 * method throws an {@link IllegalArgumentException} with the remedy for wrong use.
 */
public final class Embedding {
  private final String name;
  private final Map<String, Object> conf;
  private final StormTopology topology;
  private final boolean isAtMostOnce;
  private final Set<String> inputSpouts = new TreeSet<>();
  private final Map<String, Set<String>> outputs = new TreeMap<>();

  /** {@code isAtMostOnce} says that the user accepts a loss when the job fails. */
  public Embedding(
      String name, Map<String, Object> conf, StormTopology topology, boolean isAtMostOnce) {
    this.name = name;
    this.conf = new HashMap<>(conf);
    this.topology = topology.deepCopy();
    this.isAtMostOnce = isAtMostOnce;
  }

  /**
   * Returns the fields of the stream that bolts take from a spout, if the topology has that spout.
   */
  public Optional<List<String>> fieldsOfSpout(String id) {
    return Optional.ofNullable(topology.get_spouts().get(id))
        .map(spout -> stream(id, subscribedStream(id)).get_output_fields());
  }

  /** Lets native input stand in for the spout {@code id}, which the topology need not have. */
  public void addInput(String id, List<String> fields) {
    if (topology.get_bolts().containsKey(id) || !inputSpouts.add(id)) {
      throw new IllegalArgumentException(
          "\"%s\" is a bolt, or has an input already. Name a spout once, or a component that bolts subscribe to but the topology lacks."
              .formatted(id));
    }
    TopologyBuilder builder = new TopologyBuilder();
    SpoutDeclarer inputSpout =
        builder.setSpout(id, new InputSpout(subscribedStream(id), fields), executorsOf(id));
    inputSpout.addConfigurations(
        ownSettings(
            id,
            Config.TOPOLOGY_TASKS,
            Config.TOPOLOGY_MAX_TASK_PARALLELISM,
            Config.TOPOLOGY_MAX_SPOUT_PENDING));
    // An ack is lost only when the job fails, and the engine then replays the input. A timeout
    // would only repeat input that is still queued or held.
    if (!ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS), false)) {
      inputSpout.addConfiguration(Confs.NO_TIMEOUTS, true);
    }
    topology.put_to_spouts(id, builder.createTopology().get_spouts().get(id));
  }

  /** Makes a stream an output, and returns its fields. */
  public List<String> addOutput(String component, String stream) {
    StreamInfo info = stream(component, stream);
    GlobalStreamId id = new GlobalStreamId(component, stream);
    if (info.is_direct()
        || subscriptions()
            .anyMatch(each -> each.getKey().equals(id) && each.getValue().is_set_direct())) {
      throw new IllegalArgumentException(
          "Stream \"%s\" of \"%s\" is direct, so its sender picks the receivers. Take the output of a bolt that subscribes to it."
              .formatted(stream, component));
    }
    if (!outputs.computeIfAbsent(component, unused -> new TreeSet<>()).add(stream)) {
      throw new IllegalArgumentException(
          "Stream \"%s\" of \"%s\" is an output twice. Ask for it once, and use the result twice."
              .formatted(stream, component));
    }
    return info.get_output_fields();
  }

  /** Whether the topology has a spout of its own, and so never ends. */
  public boolean hasSpouts() {
    return !spouts().isEmpty();
  }

  /** Refuses to go on if a spout's acks would wait for checkpoints that never come. */
  public void requireCheckpoints(boolean areEnabled, String remedy) {
    if (!areEnabled && !durableSpouts().isEmpty()) {
      throw new IllegalArgumentException(
          "Spout \"%s\" is acked only when a checkpoint holds its tuples, but checkpoints are off. %s, or call atMostOnce() to accept that a failure loses tuples."
              .formatted(durableSpouts().iterator().next(), remedy));
    }
  }

  public Plan plan() {
    StormTopology whole = topology.deepCopy();
    outputs.forEach(
        (component, streams) ->
            whole.put_to_bolts(NativeOutput.boltOf(component), outputBolt(component, streams)));
    Plan plan;
    try {
      plan = Plan.of(Submission.of(name, conf, whole));
    } catch (InvalidTopologyException e) {
      throw new IllegalArgumentException("The topology is invalid. " + e.get_msg(), e);
    }
    if (!plan.hasAckers() && !isAtMostOnce && !(inputSpouts.isEmpty() && outputs.isEmpty())) {
      throw new IllegalArgumentException(
          "\"%s\" has no ackers, so nothing says when a tuple is done. Leave %s unset, or call atMostOnce() to accept that a failure loses tuples."
              .formatted(name, Config.TOPOLOGY_ACKER_EXECUTORS));
    }
    for (String key : List.of(NativeInput.REPLAYS, NativeInput.END_WAIT)) {
      Object value = plan.submission().conf().getOrDefault(key, 0);
      if (!(value instanceof Integer number && number >= 0)) {
        throw new IllegalArgumentException(
            key + " is " + value + ". Give it a whole number, 0 or more.");
      }
    }
    return plan;
  }

  private Bolt outputBolt(String component, Set<String> streams) {
    TopologyBuilder builder = new TopologyBuilder();
    BoltDeclarer outputBolt =
        builder.setBolt("outlet", new OutputBolt(durableSpouts()), executorsOf(component));
    outputBolt.addConfigurations(
        ownSettings(component, Config.TOPOLOGY_TASKS, Config.TOPOLOGY_MAX_TASK_PARALLELISM));
    // The component's values may never have needed Kryo, so they must not cross workers here.
    outputBolt.addConfiguration(Confs.COLOCATE_WITH, component);
    long timeout = Confs.messageTimeout(Utils.merge(Utils.readStormConfig(), conf)).toSeconds();
    outputBolt.addConfiguration(
        Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, (int) Math.max(1, timeout / 3));
    streams.forEach(stream -> outputBolt.customGrouping(component, stream, new IdentityGrouping()));
    inputSpouts.forEach(
        inputSpout -> outputBolt.globalGrouping(inputSpout, InputSpout.CONTROL_STREAM));
    return requireNonNull(builder.createTopology().get_bolts().get("outlet"));
  }

  private Set<String> spouts() {
    Set<String> spouts = new TreeSet<>(topology.get_spouts().keySet());
    spouts.removeAll(inputSpouts);
    return spouts;
  }

  private Set<String> durableSpouts() {
    return isAtMostOnce || outputs.isEmpty() ? Set.of() : spouts();
  }

  private Stream<Map.Entry<GlobalStreamId, Grouping>> subscriptions() {
    return topology.get_bolts().values().stream()
        .flatMap(bolt -> bolt.get_common().get_inputs().entrySet().stream());
  }

  private String subscribedStream(String id) {
    List<String> streams =
        subscriptions()
            .map(Map.Entry::getKey)
            .filter(each -> each.get_componentId().equals(id))
            .map(GlobalStreamId::get_streamId)
            .distinct()
            .sorted()
            .toList();
    if (streams.size() != 1) {
      throw new IllegalArgumentException(
          "An input stands in for one stream, but bolts subscribe to %s of \"%s\". Name a spout with one subscribed stream; the spouts are %s."
              .formatted(streams.isEmpty() ? "none" : streams, id, spouts()));
    }
    if (subscriptions()
        .anyMatch(
            each ->
                each.getKey().get_componentId().equals(id) && each.getValue().is_set_direct())) {
      throw new IllegalArgumentException(
          "A bolt subscribes to \"%s\" directly, but an input names no task. Use another grouping there."
              .formatted(id));
    }
    return streams.get(0);
  }

  private StreamInfo stream(String component, String stream) {
    Map<String, StreamInfo> streams =
        common(component)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "There is no component \"%s\". Choose among %s."
                            .formatted(
                                component,
                                new TreeSet<>(StormCommon.allComponents(topology).keySet()))))
            .get_streams();
    StreamInfo info = streams.get(stream);
    if (info == null) {
      Set<String> declared = new TreeSet<>(streams.keySet());
      declared.removeAll(Set.of(OrderedAckBolt.ACK_STREAM, InputSpout.CONTROL_STREAM));
      throw new IllegalArgumentException(
          "\"%s\" has no stream \"%s\". Choose among %s, or declare it in declareOutputFields."
              .formatted(component, stream, declared));
    }
    return info;
  }

  private Optional<ComponentCommon> common(String id) {
    return Optional.ofNullable(StormCommon.allComponents(topology).get(id))
        .map(StormCommon::getComponentCommon);
  }

  private int executorsOf(String id) {
    return common(id).stream().mapToInt(Thrift::getParallelismHint).findAny().orElse(1);
  }

  private Map<String, Object> ownSettings(String id, String... keys) {
    Map<String, Object> own =
        new HashMap<>(
            common(id).map(common -> Utils.parseJson(common.get_json_conf())).orElse(Map.of()));
    own.keySet().retainAll(List.of(keys));
    return own;
  }
}
