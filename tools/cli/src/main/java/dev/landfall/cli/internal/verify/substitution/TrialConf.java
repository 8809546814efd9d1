package dev.landfall.cli.internal.verify.substitution;

import dev.landfall.cli.internal.program.KryoRegistrations;
import dev.landfall.cli.internal.settings.Settings;
import dev.landfall.cli.internal.verify.trial.OldConfHook;
import dev.landfall.cli.internal.verify.trial.Stubs;
import dev.landfall.cli.internal.verify.trial.TraceHook;
import dev.landfall.cli.internal.verify.trial.Trial;
import dev.landfall.internal.blobstore.BlobFiles;
import dev.landfall.internal.oldstorm.OldNumbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.Config;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** The user's settings for a trial, without those that lead to production. */
final class TrialConf {
  /**
   * The prefixes of Storm's keys that a trial drops. Without them, state stays in memory, metrics
   * go nowhere, and the local cluster supplies its own ZooKeeper and Nimbus.
   */
  private static final List<String> DROPPED =
      List.of(
          "storm.zookeeper.",
          "storm.metrics.reporters",
          "storm.topology.",
          "storm.local.",
          "transactional.zookeeper.",
          "nimbus.",
          "drpc.",
          "topology.submitter.",
          Config.STORM_ID,
          Config.TOPOLOGY_NAME,
          Config.TOPOLOGY_BLOBSTORE_MAP,
          BlobFiles.SETTING,
          Config.TOPOLOGY_EVENT_LOGGER_REGISTER,
          Config.TOPOLOGY_METRICS_REPORTERS,
          Config.TOPOLOGY_STATE_PROVIDER);

  private static final Set<String> KRYO =
      Set.of(
          Config.TOPOLOGY_KRYO_FACTORY,
          Config.TOPOLOGY_KRYO_REGISTER,
          Config.TOPOLOGY_KRYO_DECORATORS,
          Config.TOPOLOGY_TUPLE_SERIALIZER,
          Config.TOPOLOGY_SKIP_MISSING_KRYO_REGISTRATIONS);

  private static final int REPLAY_BATCH_MILLIS = 10;

  private TrialConf() {}

  static String json(Map<String, Object> submitted, int index, Trial.Kind kind, boolean isOnStorm) {
    Map<String, Object> conf = new HashMap<>(submitted);
    // Local mode has its own defaults, and its own settings for the daemons.
    Map<String, Object> defaults = Utils.readDefaultConfig();
    conf.entrySet().removeAll(defaults.entrySet());
    conf.keySet().removeIf(key -> defaults.containsKey(key) && !key.startsWith("topology."));
    conf.keySet()
        .removeIf(key -> Settings.isStormKey(key) && DROPPED.stream().anyMatch(key::startsWith));
    conf.remove(OldNumbers.SETTING);
    conf.put(Trial.TOPOLOGY, index);
    conf.put(Config.TRANSACTIONAL_ZOOKEEPER_ROOT, "/trial-" + index);
    // On a busy machine a timeout would differ from run to run.
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false);
    conf.computeIfPresent(
        Config.TOPOLOGY_KRYO_REGISTER, (key, merged) -> KryoRegistrations.asSubmitted(merged));
    conf.computeIfPresent(Config.TOPOLOGY_METRICS_CONSUMER_REGISTER, (key, all) -> stubbed(all));

    List<String> hooks = new ArrayList<>();
    if (isOnStorm && Boolean.TRUE.equals(submitted.get(OldNumbers.SETTING))) {
      hooks.add(OldConfHook.class.getName());
    }
    if (kind == Trial.Kind.RECORD) {
      // One worker starts soonest. The number of ackers stays, since it shifts the task ids.
      conf.putIfAbsent(Config.TOPOLOGY_ACKER_EXECUTORS, submitted.get(Config.TOPOLOGY_WORKERS));
      conf.put(Config.TOPOLOGY_WORKERS, 1);
    } else {
      hooks.addAll(ObjectReader.getStrings(submitted.get(Config.TOPOLOGY_AUTO_TASK_HOOKS)));
      hooks.add(TraceHook.class.getName());
      conf.put(Config.TOPOLOGY_TRIDENT_BATCH_EMIT_INTERVAL_MILLIS, REPLAY_BATCH_MILLIS);
    }
    conf.put(Config.TOPOLOGY_AUTO_TASK_HOOKS, hooks);
    return JSONValue.toJSONString(conf);
  }

  /**
   * Returns a component's settings for a trial. A recorded or replayed spout loses its max pending,
   * since it is never acked, or its bolts may hold acks back.
   */
  static String componentJson(String json, boolean liftsMaxPending) {
    Map<String, Object> conf = Utils.parseJson(json);
    conf.remove(Config.TOPOLOGY_STATE_PROVIDER);
    conf.remove(Config.TOPOLOGY_STATE_PROVIDER_CONFIG);
    if (liftsMaxPending) {
      conf.put(Config.TOPOLOGY_MAX_SPOUT_PENDING, null);
    }
    return JSONValue.toJSONString(conf);
  }

  /**
   * Returns the settings for recorded values. Java serialization is allowed, since values that
   * never leave their worker need no Kryo registration in production.
   */
  static String kryoJson(Map<String, Object> submitted) {
    Map<String, Object> conf = new HashMap<>(submitted);
    conf.keySet().retainAll(KRYO);
    conf.put(Config.TOPOLOGY_FALL_BACK_ON_JAVA_SERIALIZATION, true);
    return JSONValue.toJSONString(conf);
  }

  /**
   * Replaces the metrics consumers with stubs. They are not removed, since their tasks shift the
   * ids of the user's tasks.
   */
  private static List<Map<Object, Object>> stubbed(Object consumers) {
    List<Map<Object, Object>> stubs = new ArrayList<>();
    for (Object consumer : (List<?>) consumers) {
      Map<Object, Object> stub = new HashMap<>((Map<?, ?>) consumer);
      stub.put("class", Stubs.Metrics.class.getName());
      stubs.add(stub);
    }
    return stubs;
  }
}
