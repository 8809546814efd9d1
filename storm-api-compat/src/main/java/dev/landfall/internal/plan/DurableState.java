package dev.landfall.internal.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.storm.Config;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.topology.StatefulBoltExecutor;
import org.jspecify.annotations.Nullable;

/** Says which components of a plan keep their {@code KeyValueState} in the engine's checkpoints. */
public final class DurableState {
  /** The value of {@code topology.state.provider} that turns it on. */
  public static final String PROVIDER = "dev.landfall.internal.state.DurableStateProvider";

  /** What the state backend takes of each slot's managed memory. */
  public static final int BACKEND_MEGABYTES = 64;

  private DurableState() {}

  /** Whether the topology has a stateful bolt for which the user has named no provider. */
  public static boolean isWantedBy(Plan plan) {
    return !statefulBolts(plan, provider -> provider == null || PROVIDER.equals(provider))
        .isEmpty();
  }

  /** A component that names a provider keeps it. */
  public static Submission turnOn(Submission submission) {
    return submission.withSetting(Config.TOPOLOGY_STATE_PROVIDER, PROVIDER);
  }

  public static boolean isOn(Map<String, Object> conf) {
    return PROVIDER.equals(conf.get(Config.TOPOLOGY_STATE_PROVIDER));
  }

  /** Returns the bolts whose state is durable and, if there are any, Storm's checkpoint spout. */
  public static List<Component> componentsOf(Plan plan) {
    List<Component> all = new ArrayList<>(statefulBolts(plan, PROVIDER::equals));
    if (!all.isEmpty()) {
      all.add(plan.component(CheckpointSpout.CHECKPOINT_COMPONENT_ID));
    }
    return all;
  }

  private static List<Component> statefulBolts(Plan plan, Predicate<@Nullable Object> hasProvider) {
    StormTopology topology = plan.submission().userTopology();
    if (!topology.get_spouts().containsKey(CheckpointSpout.CHECKPOINT_COMPONENT_ID)) {
      return List.of();
    }
    Map<String, Object> conf = plan.submission().conf();
    return plan.components().stream()
        .filter(
            component -> {
              Bolt bolt = topology.get_bolts().get(component.id());
              return bolt != null
                  && isStateful(bolt)
                  && hasProvider.test(
                      Confs.ofComponent(conf, bolt.get_common())
                          .get(Config.TOPOLOGY_STATE_PROVIDER));
            })
        .toList();
  }

  /** It looks at the bytes, since Flink's processes do not have the user's classes. */
  private static boolean isStateful(Bolt bolt) {
    ComponentObject object = bolt.get_bolt_object().deepCopy();
    return object.is_set_serialized_java()
        && new String(object.get_serialized_java(), ISO_8859_1)
            .contains(StatefulBoltExecutor.class.getName());
  }
}
