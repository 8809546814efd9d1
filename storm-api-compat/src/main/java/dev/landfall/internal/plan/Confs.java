package dev.landfall.internal.plan;

import dev.landfall.internal.oldstorm.OldNames;
import dev.landfall.internal.oldstorm.OldNumbers;
import dev.landfall.internal.secrets.Redaction;
import dev.landfall.internal.secrets.SecretReferences;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * Storm's rules for reading a conf, and for that of a component. {@link NimbusConf} makes the
 * topology's.
 */
public final class Confs {
  /**
   * In a component's conf, names a component whose id sorts earlier. Each executor then goes to the
   * worker of that component's executor with the same index.
   */
  public static final String COLOCATE_WITH = "landfall.colocate.with";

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

  private static final Set<Object> STORM_KEYS = stormKeys();

  private Confs() {}

  /** Returns the conf that a component's {@code open} or {@code prepare} receives. */
  public static Map<String, Object> ofComponent(
      Map<String, Object> topologyConf, ComponentCommon component) {
    Map<String, Object> own = Utils.parseJson(component.get_json_conf());
    own.keySet().removeIf(key -> STORM_KEYS.contains(key) && !PER_COMPONENT.contains(key));
    return Utils.merge(topologyConf, OldNumbers.inComponent(topologyConf, own));
  }

  /** Returns the conf as a worker has it, with the secrets of its machine. */
  public static Map<String, Object> withSecrets(Map<String, Object> conf) {
    Map<String, Object> resolved = SecretReferences.resolve(conf);
    Redaction.hidePasswordsIn(resolved);
    ZooKeeperCredentials.followSecret(conf, resolved);
    return resolved;
  }

  /** Returns the component with the secrets of this machine in its own conf. */
  public static ComponentCommon withSecrets(ComponentCommon component) {
    ComponentCommon copy = component.deepCopy();
    copy.set_json_conf(
        JSONValue.toJSONString(withSecrets(Utils.parseJson(component.get_json_conf()))));
    return copy;
  }

  public static Duration messageTimeout(Map<String, Object> conf) {
    return Duration.ofSeconds(ObjectReader.getInt(conf.get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS)));
  }

  /** Returns how long a kill waits for pending trees. */
  public static Duration waitOf(Map<String, Object> conf, KillOptions options) {
    return options.is_set_wait_secs()
        ? Duration.ofSeconds(options.get_wait_secs())
        : messageTimeout(conf);
  }

  /** Whether that key does anything in the conf of a component. */
  public static boolean countsOnComponent(String key) {
    return !STORM_KEYS.contains(key) || PER_COMPONENT.contains(key) || READ_AT_SUBMIT.contains(key);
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
