package dev.landfall.cli.internal.check;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.landfall.cli.internal.program.UserProgram;
import dev.landfall.cli.internal.settings.Effect;
import dev.landfall.cli.internal.settings.Setting;
import dev.landfall.cli.internal.settings.Settings;
import dev.landfall.internal.plan.ResourceAwareCounts;
import dev.landfall.internal.plan.Submission;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.topology.StatefulBoltExecutor;
import org.apache.storm.utils.Utils;

/** Reports the settings in use. Settings that share a component and a reason make one finding. */
final class SettingFindings {
  /**
   * On Storm these mainly serve the Resource Aware Scheduler, so they suggest that the cluster has
   * it.
   */
  private static final Set<String> RESOURCE_REQUESTS =
      Stream.concat(
              Settings.COMPONENT_MEMORY.stream(),
              Stream.of(
                  Config.TOPOLOGY_ACKER_RESOURCES_ONHEAP_MEMORY_MB,
                  Config.TOPOLOGY_ACKER_RESOURCES_OFFHEAP_MEMORY_MB,
                  Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB,
                  Config.TOPOLOGY_RAS_ACKER_EXECUTORS_PER_WORKER,
                  Config.TOPOLOGY_SCHEDULER_STRATEGY,
                  Settings.SHARED_MEMORY))
          .collect(toUnmodifiableSet());

  /**
   * A topology that sets one of these loses a guard or a placement that it has on Storm. The others
   * only tune Storm.
   */
  private static final Pattern LOST_GUARANTEES =
      Pattern.compile(
          "topology\\.(oci\\.image|users|groups|readonly\\..*|isolate\\.machines|spread\\.components|ras\\.(constraints|one\\..*)|scheduler\\.(un)?favored\\.nodes|event\\.logger\\.register)|storm\\.messaging\\.netty\\.(authentication|tls\\.enable)|supervisor\\.run\\.worker\\.as\\.user");

  private SettingFindings() {}

  static List<Finding> of(List<Setting> settings) {
    return settings.stream()
        .collect(
            groupingBy(each -> List.of(placeOf(each), each.reason()), LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(SettingFindings::ofAlike)
        .toList();
  }

  /**
   * Warns if stored state may go to the wrong tasks, because the scheduler decides the number of
   * ackers, and the settings do not say which scheduler the Storm cluster has.
   */
  static List<Finding> ofScheduler(
      UserProgram program, Submission submission, List<ComponentObjects> components) {
    if (Utils.readStormConfig().get(ResourceAwareCounts.SETTING) != null
        || submission.conf().get(Config.TOPOLOGY_ACKER_EXECUTORS) != null
        || components.stream().noneMatch(component -> component.has(StatefulBoltExecutor.class))
        || program.settingsOf(submission).stream()
            .map(Setting::key)
            .noneMatch(RESOURCE_REQUESTS::contains)) {
      return List.of();
    }
    return List.of(
        FindingCode.SCHEDULER_NOT_NAMED.overall(
            "The topology asks for resources or a scheduler strategy, but storm.yaml names no scheduler. If your Storm has the Resource Aware Scheduler, it derives the number of ackers from memory, so task ids may differ here, and a stateful bolt would load another task's state.",
            "Name your cluster's storm.scheduler in storm.yaml or with -c, or set topology.acker.executors to the number of ackers that Storm's UI shows."));
  }

  /**
   * Returns the component to name. Honoured settings are listed once for the whole topology, since
   * they need no attention and Trident gives each component some.
   */
  private static Optional<String> placeOf(Setting setting) {
    return setting.effect() == Effect.HONOURED ? Optional.empty() : setting.component();
  }

  private static Finding ofAlike(List<Setting> alike) {
    Setting first = alike.get(0);
    String keys = alike.stream().map(Setting::key).distinct().sorted().collect(joining(", "));
    String subject = placeOf(first).map(id -> "Component \"" + id + "\"").orElse("The topology");
    return switch (first.effect()) {
      case HONOURED ->
          FindingCode.SETTING_HONOURED.of(
              placeOf(first), "These settings work as on Storm: " + keys + ".", first.reason());
      case TRANSLATED ->
          FindingCode.SETTING_TRANSLATED.ofMessage(
              placeOf(first),
              subject + " sets " + keys + ", which Landfall translates. " + first.reason());
      case NONE ->
          FindingCode.SETTING_WITHOUT_EFFECT
              .ofMessage(
                  placeOf(first),
                  subject + " sets " + keys + ", which has no effect. " + first.reason())
              .asNoteIf(
                  alike.stream().map(Setting::key).noneMatch(LOST_GUARANTEES.asMatchPredicate()));
    };
  }
}
