package dev.landfall.internal.plan;

import dev.landfall.internal.legacy.OldNames;
import dev.landfall.internal.legacy.OldNumbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Storm's rules for merging the conf of a topology and of its components. */
public final class Confs {
  /** Is set for a topology that is part of a native program. */
  public static final String EMBEDDED = "landfall.embedded";

  /** Is set for a spout whose trees do not time out, whatever the topology says. */
  public static final String NO_TIMEOUTS = "landfall.no.timeouts";

  /** Of Storm's own keys, the only ones that a component may set for itself. */
  private static final Set<String> PER_COMPONENT =
      Set.of(
          Config.TOPOLOGY_BOLTS_LATE_TUPLE_STREAM,
          Config.TOPOLOGY_BOLTS_MESSAGE_ID_FIELD_NAME,
          Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_COUNT,
          Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_DURATION_MS,
          Config.TOPOLOGY_BOLTS_TUPLE_TIMESTAMP_MAX_LAG_MS,
          Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT,
          Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_DURATION_MS,
          Config.TOPOLOGY_DEBUG,
          Config.TOPOLOGY_MAX_SPOUT_PENDING,
          Config.TOPOLOGY_MAX_TASK_PARALLELISM,
          Config.TOPOLOGY_SLEEP_SPOUT_WAIT_STRATEGY_TIME_MS,
          Config.TOPOLOGY_SPOUT_WAIT_STRATEGY,
          Config.TOPOLOGY_STATE_PROVIDER,
          Config.TOPOLOGY_STATE_PROVIDER_CONFIG,
          Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS,
          Config.TOPOLOGY_TRANSACTIONAL_ID);

  private static final Set<String> READ_AT_SUBMIT =
      Set.of(Config.TOPOLOGY_TASKS, Config.TOPOLOGY_KRYO_REGISTER, Config.TOPOLOGY_KRYO_DECORATORS);

  private static final String OLD_REPORTERS_KEY = "storm.metrics.reporters";
  private static final Set<Object> STORM_KEYS = stormKeys();

  private Confs() {}

  /** Returns the conf that a component's {@code open} or {@code prepare} receives. */
  public static Map<String, Object> ofComponent(
      Map<String, Object> topologyConf, ComponentCommon component) {
    Map<String, Object> own = Utils.parseJson(component.get_json_conf());
    own.keySet().removeIf(key -> STORM_KEYS.contains(key) && !PER_COMPONENT.contains(key));
    return Utils.merge(topologyConf, OldNumbers.inComponent(topologyConf, own));
  }

  /** Whether that key does anything in the conf of a component. */
  public static boolean countsOnComponent(String key) {
    return !STORM_KEYS.contains(key) || PER_COMPONENT.contains(key) || READ_AT_SUBMIT.contains(key);
  }

  static Map<String, Object> ofTopology(
      String name, String id, Map<String, Object> submitted, StormTopology topology) {
    Map<String, Object> conf = new HashMap<>(submitted);
    conf.put(Config.STORM_ID, id);
    conf.put(Config.TOPOLOGY_NAME, name);
    conf.put(Config.TOPOLOGY_SUBMITTER_USER, System.getProperty("user.name"));
    conf.put(Config.TOPOLOGY_SUBMITTER_PRINCIPAL, "");
    conf.putIfAbsent(Config.TOPOLOGY_MAX_TASK_PARALLELISM, null);
    if (conf.containsKey(OLD_REPORTERS_KEY)) {
      conf.putIfAbsent(Config.TOPOLOGY_METRICS_REPORTERS, conf.get(OLD_REPORTERS_KEY));
    }
    // Flink's client sets the JAAS property, which Storm takes for a sign of a secure ZooKeeper.
    if (!Utils.isZkAuthenticationConfiguredStormServer(conf)
        || conf.get(Config.STORM_ZOOKEEPER_SUPERACL) == null) {
      // StormSubmitter always makes up a secret, which Trident would then insist on using.
      conf.remove(Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_SCHEME);
      conf.remove(Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_PAYLOAD);
    }

    Map<Object, @Nullable Object> registrations = new HashMap<>();
    Set<Object> decorators = new HashSet<>();
    Stream.concat(
            StormCommon.allComponents(topology).values().stream().map(StormCommon::componentConf),
            Stream.of(submitted))
        .forEach(
            each -> {
              addRegistrations(each.get(Config.TOPOLOGY_KRYO_REGISTER), registrations);
              decorators.addAll(ObjectReader.getStrings(each.get(Config.TOPOLOGY_KRYO_DECORATORS)));
            });
    conf.put(Config.TOPOLOGY_KRYO_REGISTER, registrations);
    conf.put(Config.TOPOLOGY_KRYO_DECORATORS, new ArrayList<>(decorators));
    return conf;
  }

  /** Returns a copy in which each component's conf states its number of tasks. */
  static StormTopology withTaskCounts(Map<String, Object> conf, StormTopology topology)
      throws InvalidTopologyException {
    StormTopology copy = topology.deepCopy();
    for (Object component : StormCommon.allComponents(copy).values()) {
      Map<String, Object> own = OldNames.inConf(StormCommon.componentConf(component));
      Map<String, Object> merged = Utils.merge(conf, own);
      int wanted =
          ObjectReader.getInt(
              merged.get(Config.TOPOLOGY_TASKS), StormCommon.numStartExecutors(component));
      int cap = ObjectReader.getInt(merged.get(Config.TOPOLOGY_MAX_TASK_PARALLELISM), wanted);
      own.put(Config.TOPOLOGY_TASKS, Math.min(wanted, cap));
      StormCommon.getComponentCommon(component).set_json_conf(JSONValue.toJSONString(own));
    }
    return copy;
  }

  /** A registration is a class name, a map from class to serializer, or a list of those. */
  private static void addRegistrations(@Nullable Object entry, Map<Object, @Nullable Object> all) {
    if (entry instanceof List<?> list) {
      list.forEach(item -> addRegistrations(item, all));
    } else if (entry instanceof Map<?, ?> map) {
      all.putAll(map);
    } else if (entry != null) {
      all.put(entry, null);
    }
  }

  private static Set<Object> stormKeys() {
    Set<Object> keys = new HashSet<>();
    for (java.lang.reflect.Field field : Config.class.getFields()) {
      try {
        keys.add(field.get(null));
      } catch (IllegalAccessException e) {
        throw new LinkageError("Config." + field.getName() + " is public", e);
      }
    }
    return keys;
  }
}
