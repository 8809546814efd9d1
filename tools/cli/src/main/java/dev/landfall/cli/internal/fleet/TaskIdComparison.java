package dev.landfall.cli.internal.fleet;

import dev.landfall.internal.plan.ResourceAwareCounts;
import dev.landfall.internal.plan.TaskIds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.daemon.Acker;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * Compares Storm's task ids with those that the topology would get under Landfall, on as many
 * workers as it has now. Storm keeps the ids through a rebalance, but a new submit counts its
 * ackers from its workers.
 *
 * @param isEqual whether the ids are sure to be equal without the options
 * @param moved for each of the user's components whose ids would differ, those ids
 * @param options for {@code landfall jar}, which give the present workers and equal ids
 * @param rebalance the options for {@code landfall rebalance} that give the present executors
 * @param advice what else must be done for equal ids
 */
record TaskIdComparison(
    boolean isEqual,
    Map<String, List<Integer>> moved,
    List<String> options,
    List<String> rebalance,
    Optional<String> advice) {
  /** These may stem from Nimbus's storm.yaml or its scheduler, and then no main sets them. */
  private static final Map<String, String> COUNTS =
      new TreeMap<>(
          Map.of(
              Config.TOPOLOGY_ACKER_EXECUTORS, Acker.ACKER_COMPONENT_ID,
              Config.TOPOLOGY_EVENTLOGGER_EXECUTORS, StormCommon.EVENTLOGGER_COMPONENT_ID));

  static TaskIdComparison of(
      StoredTopology stored,
      int workers,
      Map<String, List<Integer>> live,
      Map<String, Integer> executors)
      throws InvalidTopologyException {
    Map<String, Object> conf = plainSubmit(stored);
    Map<String, List<Integer>> moved = movedIn(stored.topology(), conf, live);
    List<String> options = new ArrayList<>();
    if (workers != ObjectReader.getInt(conf.get(Config.TOPOLOGY_WORKERS))) {
      options.addAll(List.of("-c", Config.TOPOLOGY_WORKERS + "=" + workers));
      conf.put(Config.TOPOLOGY_WORKERS, workers);
      moved.putAll(movedIn(stored.topology(), conf, live));
    }
    COUNTS.forEach(
        (key, component) -> {
          int count = live.getOrDefault(component, List.of()).size();
          if (count != ObjectReader.getInt(conf.get(key), workers)) {
            options.addAll(List.of("-c", key + "=" + count));
            conf.put(key, count);
          }
        });
    // The stored topology has its tasks capped already, so its ids do not show another cap.
    Object cap = stored.conf().get(Config.TOPOLOGY_MAX_TASK_PARALLELISM);
    boolean hasOtherCap =
        !Objects.equals(
            ObjectReader.getInt(cap, 0),
            ObjectReader.getInt(conf.get(Config.TOPOLOGY_MAX_TASK_PARALLELISM), 0));
    if (hasOtherCap) {
      options.addAll(List.of("-c", Config.TOPOLOGY_MAX_TASK_PARALLELISM + "=" + cap));
    }
    return new TaskIdComparison(
        moved.isEmpty() && !hasOtherCap,
        moved,
        options,
        rebalanceOf(stored.topology(), live, executors),
        movedIn(stored.topology(), conf, live).isEmpty()
            ? Optional.empty()
            : Optional.of(
                "Metrics consumers take task ids too. Copy %s from Nimbus's storm.yaml to yours."
                    .formatted(Config.TOPOLOGY_METRICS_CONSUMER_REGISTER)));
  }

  /**
   * Returns the conf that its main would give it here, with the user's storm.yaml in place of
   * Nimbus's.
   */
  private static Map<String, Object> plainSubmit(StoredTopology stored) {
    Map<String, Object> local = Utils.readStormConfig();
    Map<String, Object> conf = Utils.merge(local, stored.own());
    Stream.concat(
            COUNTS.keySet().stream(),
            Stream.of(
                Config.TOPOLOGY_WORKERS,
                Config.TOPOLOGY_METRICS_CONSUMER_REGISTER,
                Config.TOPOLOGY_MAX_TASK_PARALLELISM))
        .filter(
            key ->
                stored.inherits(key)
                    || (COUNTS.containsKey(key) && ResourceAwareCounts.applyTo(stored.cluster())))
        .forEach(key -> conf.put(key, local.get(key)));
    return Utils.merge(conf, Utils.readCommandLineOpts());
  }

  private static Map<String, List<Integer>> movedIn(
      StormTopology topology, Map<String, Object> conf, Map<String, List<Integer>> live)
      throws InvalidTopologyException {
    Map<String, List<Integer>> moved = new TreeMap<>(TaskIds.of(topology, conf).byComponent());
    moved
        .entrySet()
        .removeIf(
            each ->
                Utils.isSystemId(each.getKey()) || each.getValue().equals(live.get(each.getKey())));
    return moved;
  }

  private static List<String> rebalanceOf(
      StormTopology topology, Map<String, List<Integer>> live, Map<String, Integer> executors)
      throws InvalidTopologyException {
    List<String> options = new ArrayList<>();
    for (Map.Entry<String, Object> each :
        new TreeMap<>(StormCommon.allComponents(topology)).entrySet()) {
      int submitted =
          Math.min(
              StormCommon.numStartExecutors(each.getValue()),
              live.getOrDefault(each.getKey(), List.of()).size());
      int present = executors.getOrDefault(each.getKey(), submitted);
      if (present != submitted) {
        options.addAll(List.of("-e", each.getKey() + "=" + present));
      }
    }
    return options;
  }
}
