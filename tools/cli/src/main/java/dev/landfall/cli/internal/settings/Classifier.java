package dev.landfall.cli.internal.settings;

import java.util.Map;
import java.util.Optional;
import org.apache.storm.Config;
import org.jspecify.annotations.Nullable;

/**
 * Gives a setting the effect that it has in one kind of run.
 *
 * @param isLocal whether the tasks run in the command's own JVM
 * @param isResourceAware whether the cluster's conf names the Resource Aware Scheduler
 */
record Classifier(boolean isLocal, boolean isResourceAware) {
  /** Returns empty for a key of the application's own. */
  Optional<Setting> classify(String key, @Nullable Object value, Optional<String> component) {
    return groupOf(key, value)
        .map(group -> new Setting(key, component, group.effect(), group.reason()))
        .or(() -> Catalogue.probablyMeant(key).map(meant -> misspelled(key, component, meant)));
  }

  private Optional<KeyGroup> groupOf(String key, @Nullable Object value) {
    if (isResourceAware && Catalogue.RESOURCE_AWARE.keys().contains(key)) {
      return Optional.of(Catalogue.RESOURCE_AWARE);
    }
    // setCPULoad fills this map too, but only its memory counts.
    if (key.equals(Config.TOPOLOGY_COMPONENT_RESOURCES_MAP) && !asksForMemory(value)) {
      return Catalogue.find(Config.TOPOLOGY_COMPONENT_CPU_PCORE_PERCENT);
    }
    return Catalogue.find(key)
        .map(
            group ->
                isLocal && KeysOfWorkerProcess.GROUPS.contains(group)
                    ? new KeyGroup(Effect.NONE, KeysOfWorkerProcess.IN_LOCAL_RUN, group.keys())
                    : group);
  }

  private static boolean asksForMemory(@Nullable Object resources) {
    return resources instanceof Map<?, ?> byName
        && byName.keySet().stream()
            .anyMatch(name -> String.valueOf(name).endsWith("heap.memory.mb"));
  }

  private static Setting misspelled(String key, Optional<String> component, String meant) {
    return new Setting(
        key,
        component,
        Effect.NONE,
        "Storm has no such setting, but has %s. Check the spelling, unless your own code reads it."
            .formatted(meant));
  }
}
