package dev.landfall.cli.internal.settings;

import dev.landfall.internal.oldstorm.OldNumbers;
import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.plan.ResourceAwareCounts;
import dev.landfall.internal.plan.Submission;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Finds the Storm settings that a topology uses. Keys of its own are not among them. */
public final class Settings {

  /**
   * Names a request for shared memory after its method, since Storm keeps it in the topology and
   * not under a key.
   */
  public static final String SHARED_MEMORY = "addSharedMemory";

  /** Every submission is given these. */
  private static final Set<String> GIVEN =
      Set.of(
          Config.STORM_ID,
          Config.TOPOLOGY_NAME,
          Config.TOPOLOGY_SUBMITTER_USER,
          Config.TOPOLOGY_SUBMITTER_PRINCIPAL);

  /**
   * The keys by which a component asks for memory. Its tasks never see them, but a worker's size
   * and the number of ackers may depend on them.
   */
  public static final Set<String> COMPONENT_MEMORY =
      Set.of(
          Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB,
          Config.TOPOLOGY_COMPONENT_RESOURCES_OFFHEAP_MEMORY_MB,
          Config.TOPOLOGY_COMPONENT_RESOURCES_MAP);

  private Settings() {}

  /**
   * Returns those that differ from Storm's defaults or are in {@code namedKeys}, the topology's
   * before the components'. Each has the effect that it has on a cluster.
   *
   * @param namedKeys the keys of storm.yaml and of the {@code -c} options
   */
  public static List<Setting> inUse(Submission submission, Set<String> namedKeys) {
    return inUse(submission, namedKeys, false);
  }

  /** As {@link #inUse(Submission, Set)}, with the effects in a run that has no worker processes. */
  public static List<Setting> inLocalRun(Submission submission, Set<String> namedKeys) {
    return inUse(submission, namedKeys, true);
  }

  private static List<Setting> inUse(
      Submission submission, Set<String> namedKeys, boolean isLocal) {
    // Both sides pass through JSON, so that their numbers have the same types.
    Map<String, Object> defaults =
        Utils.parseJson(JSONValue.toJSONString(Utils.readDefaultConfig()));
    Map<String, Object> conf = Utils.parseJson(submission.confJson());
    Set<String> keys = changed(conf, defaults);
    keys.removeAll(GIVEN);
    if (OldNumbers.Multilang.class
        .getName()
        .equals(conf.get(Config.TOPOLOGY_MULTILANG_SERIALIZER))) {
      keys.remove(Config.TOPOLOGY_MULTILANG_SERIALIZER);
    }
    keys.addAll(namedKeys);
    List<Setting> all = new ArrayList<>();
    Classifier classifier =
        new Classifier(
            isLocal,
            namedKeys.contains(ResourceAwareCounts.SETTING) && ResourceAwareCounts.applyTo(conf));
    keys.forEach(
        key -> classifier.classify(key, conf.get(key), Optional.empty()).ifPresent(all::add));

    Map<String, Object> inherited = Utils.merge(defaults, conf);
    Map<String, Set<String>> sharers =
        Objects.requireNonNullElse(
            submission.userTopology().get_component_to_shared_memory(), Map.of());
    new TreeMap<>(StormCommon.allComponents(submission.userTopology()))
        .forEach(
            (id, component) -> {
              Map<String, Object> own = StormCommon.componentConf(component);
              // The submit has given each component this key, so its default value says nothing.
              own.remove(
                  Config.TOPOLOGY_TASKS,
                  Math.max(1, StormCommon.getComponentCommon(component).get_parallelism_hint()));
              for (String key : changed(own, inherited)) {
                classifier
                    .classify(key, own.get(key), Optional.of(id))
                    .map(Settings::onComponent)
                    .ifPresent(all::add);
              }
              if (!sharers.getOrDefault(id, Set.of()).isEmpty()) {
                String reason =
                    Catalogue.find(Config.TOPOLOGY_SCHEDULER_STRATEGY).orElseThrow().reason();
                all.add(new Setting(SHARED_MEMORY, Optional.of(id), Effect.NONE, reason));
              }
            });
    return all;
  }

  /**
   * Whether the catalogue has that key. One that only starts as Storm's do is the application's
   * own.
   */
  public static boolean isStormKey(String key) {
    return Catalogue.find(key).isPresent();
  }

  private static Setting onComponent(Setting setting) {
    return setting.effect() == Effect.NONE
            || Confs.countsOnComponent(setting.key())
            || COMPONENT_MEMORY.contains(setting.key())
        ? setting
        : new Setting(
            setting.key(),
            setting.component(),
            Effect.NONE,
            "As on Storm, a component cannot set it for itself. Set it on the topology only if it should start to apply.");
  }

  private static Set<String> changed(Map<String, Object> conf, Map<String, Object> under) {
    Set<String> keys = new TreeSet<>(conf.keySet());
    keys.removeIf(key -> Objects.equals(orNull(conf.get(key)), orNull(under.get(key))));
    return keys;
  }

  private static @Nullable Object orNull(@Nullable Object value) {
    boolean isEmpty =
        (value instanceof Collection<?> items && items.isEmpty())
            || (value instanceof Map<?, ?> map && map.isEmpty());
    return isEmpty ? null : value;
  }
}
