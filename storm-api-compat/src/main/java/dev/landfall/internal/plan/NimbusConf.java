package dev.landfall.internal.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * What Nimbus makes of a submitted conf. The conf of the cluster is the submitter's storm.yaml with
 * its {@code -c} options, which stands in for that of Storm's daemons.
 */
final class NimbusConf {
  /** Nimbus removes or overwrites a topology's own value, so a worker sees the cluster's. */
  private static final List<String> OF_CLUSTER =
      List.of(
          Config.STORM_WORKERS_ARTIFACTS_DIR,
          Config.STORM_CGROUP_HIERARCHY_DIR,
          Config.WORKER_METRICS,
          Config.STORM_LOCAL_HOSTNAME);

  /** Either the cluster or the topology can turn these on. */
  private static final List<String> ON_IF_EITHER =
      List.of(
          Config.STORM_MESSAGING_NETTY_AUTHENTICATION,
          Config.TOPOLOGY_WORKER_NIMBUS_THRIFT_CLIENT_USE_TLS);

  private static final String OLD_REPORTERS = "storm.metrics.reporters";
  private static final String MAY_PREPEND_CLASS_PATH = "storm.topology.classpath.beginning.enabled";

  private final Map<String, Object> cluster;
  private final Map<String, Object> submitted;
  private final Map<String, Object> conf;

  private NimbusConf(Map<String, Object> cluster, Map<String, Object> submitted) {
    this.cluster = cluster;
    this.submitted = submitted;
    conf = Utils.merge(cluster, submitted);
  }

  /** Returns the conf that the topology's tasks get. */
  static Map<String, Object> of(
      String name,
      String id,
      Map<String, Object> cluster,
      Map<String, Object> submitted,
      StormTopology topology)
      throws InvalidTopologyException {
    NimbusConf nimbus = new NimbusConf(cluster, submitted);
    nimbus.identify(name, id);
    nimbus.applyClusterSettings();
    nimbus.mergeReporters();
    nimbus.mergeKryoSettings(topology);
    ZooKeeperCredentials.settle(cluster, nimbus.conf);
    if (ResourceAwareCounts.applyTo(cluster)) {
      nimbus.conf.putAll(ResourceAwareCounts.of(nimbus.conf, topology));
    }
    return nimbus.conf;
  }

  private void identify(String name, String id) {
    conf.put(Config.STORM_ID, id);
    conf.put(Config.TOPOLOGY_NAME, name);
    conf.put(Config.TOPOLOGY_SUBMITTER_USER, System.getProperty("user.name"));
    conf.put(Config.TOPOLOGY_SUBMITTER_PRINCIPAL, "");
  }

  private void applyClusterSettings() {
    conf.putIfAbsent(Config.TOPOLOGY_MAX_TASK_PARALLELISM, null);
    OF_CLUSTER.forEach(this::revert);
    if (!ConfigUtils.isLocalMode(cluster)) {
      conf.remove(Config.STORM_LOCAL_HOSTNAME); // It names the submitter's machine.
    }
    if (!Boolean.TRUE.equals(cluster.get(MAY_PREPEND_CLASS_PATH))) {
      revert(Config.TOPOLOGY_CLASSPATH_BEGINNING);
    }
    ON_IF_EITHER.forEach(
        key ->
            conf.put(
                key,
                Boolean.TRUE.equals(cluster.get(key)) || Boolean.TRUE.equals(submitted.get(key))));
    conf.put(
        Config.NIMBUS_THRIFT_CLIENT_USE_TLS,
        conf.get(Config.TOPOLOGY_WORKER_NIMBUS_THRIFT_CLIENT_USE_TLS));
    int longest = ObjectReader.getInt(conf.get(Config.WORKER_MAX_TIMEOUT_SECS), Integer.MAX_VALUE);
    conf.computeIfPresent(
        Config.TOPOLOGY_WORKER_TIMEOUT_SECS,
        (key, seconds) -> Math.min(ObjectReader.getInt(seconds), longest));
  }

  private void revert(String key) {
    if (cluster.containsKey(key)) {
      conf.put(key, cluster.get(key));
    } else {
      conf.remove(key);
    }
  }

  /** The cluster's system reporters join the topology's, and displace its default ones. */
  private void mergeReporters() {
    Object own = submitted.get(Config.TOPOLOGY_METRICS_REPORTERS);
    if (!conf.containsKey(Config.TOPOLOGY_METRICS_REPORTERS) && conf.containsKey(OLD_REPORTERS)) {
      own = conf.get(OLD_REPORTERS);
      conf.put(Config.TOPOLOGY_METRICS_REPORTERS, own);
    }
    if (cluster.get(Config.STORM_TOPOLOGY_METRICS_SYSTEM_REPORTERS) instanceof List<?> system) {
      List<Object> all = new ArrayList<>(own instanceof List<?> list ? list : List.of());
      all.addAll(system);
      conf.put(Config.TOPOLOGY_METRICS_REPORTERS, all);
    }
  }

  private void mergeKryoSettings(StormTopology topology) {
    Map<Object, @Nullable Object> registrations = new HashMap<>();
    Set<Object> decorators = new HashSet<>();
    Stream.concat(
            StormCommon.allComponents(topology).values().stream().map(StormCommon::componentConf),
            Stream.of(conf))
        .forEach(
            each -> {
              addRegistrations(each.get(Config.TOPOLOGY_KRYO_REGISTER), registrations);
              decorators.addAll(ObjectReader.getStrings(each.get(Config.TOPOLOGY_KRYO_DECORATORS)));
            });
    conf.put(Config.TOPOLOGY_KRYO_REGISTER, registrations);
    conf.put(Config.TOPOLOGY_KRYO_DECORATORS, new ArrayList<>(decorators));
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
}
