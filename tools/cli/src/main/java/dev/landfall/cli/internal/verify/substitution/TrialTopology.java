package dev.landfall.cli.internal.verify.substitution;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.verify.recording.Recording;
import dev.landfall.cli.internal.verify.substitution.TrialComponent.Role;
import dev.landfall.cli.internal.verify.trial.Delivery;
import dev.landfall.cli.internal.verify.trial.IgnoredValues;
import dev.landfall.cli.internal.verify.trial.Trial;
import dev.landfall.internal.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.StreamInfo;
import org.apache.storm.utils.Utils;

/** One of main's topologies: what is recorded, what really runs, and what must not. */
public final class TrialTopology {
  private final int index;
  private final String name;
  private final Plan plan;
  private final Set<String> stubs;
  private final List<TrialComponent> components = new ArrayList<>();

  /**
   * Reads the components, which runs their deserialization.
   *
   * @param index its place among main's topologies
   * @param name unique among those
   * @param stubs may name components of the others too
   */
  public TrialTopology(int index, String name, Plan plan, Set<String> stubs) {
    this.index = index;
    this.name = name;
    this.plan = plan;
    this.stubs = stubs;
    StormTopology topology = plan.submission().userTopology();
    new TreeMap<>(topology.get_spouts())
        .forEach(
            (id, spout) -> components.add(TrialComponent.of(id, true, spout.get_spout_object())));
    new TreeMap<>(topology.get_bolts())
        .forEach(
            (id, bolt) -> components.add(TrialComponent.of(id, false, bolt.get_bolt_object())));
  }

  public int index() {
    return index;
  }

  public String name() {
    return name;
  }

  public Plan plan() {
    return plan;
  }

  public List<String> stubbable() {
    return ids(TrialComponent::canBeStubbed);
  }

  public List<String> stubbed() {
    return ids(component -> component.canBeStubbed() && stubs.contains(component.id()));
  }

  public List<String> recorded() {
    return ids(component -> component.isRecorded() && !stubs.contains(component.id()));
  }

  /** The bolts whose own code runs in each replay. */
  public List<String> running() {
    return ids(component -> component.isUsersBolt() && !stubs.contains(component.id()));
  }

  /** Returns the function of each DRPC spout that is not stubbed. */
  public Map<String, String> drpcFunctions() {
    Map<String, String> functions = new TreeMap<>();
    for (TrialComponent each : components) {
      if (each.role() == Role.DRPC_SPOUT && !stubs.contains(each.id())) {
        each.drpcFunction().forEach(function -> functions.put(each.id(), function));
      }
    }
    return functions;
  }

  public int spoutTasks() {
    return recorded().stream().mapToInt(id -> plan.component(id).tasks().size()).sum();
  }

  public int tridentSpouts() {
    return ids(component ->
            component.role() == Role.TRIDENT_SPOUT && !stubs.contains(component.id()))
        .size();
  }

  /** Returns the reasons why no trial may run, each with its remedy. */
  public List<String> dangers(boolean willRecord) {
    List<String> dangers = new ArrayList<>();
    for (TrialComponent component : components) {
      if (stubs.contains(component.id())) {
        continue;
      }
      component
          .persistentState()
          .map(
              type ->
                  "\"%s\" keeps Trident state through %s, and a replay would write to it with transaction ids that start at 1. Add --stub %1$s."
                      .formatted(component.id(), type))
          .ifPresent(dangers::add);
      if (willRecord && component.isRecorded()) {
        KafkaCommits.onRead(component.objects())
            .map(
                setting ->
                    "\"%s\" commits as it reads (%s), so recording would take tuples from production. Record with a build that commits only what is acked, and give this one --replay."
                        .formatted(component.id(), setting))
            .ifPresent(dangers::add);
        KafkaCommits.onRebalance(component.objects())
            .map(
                type ->
                    "\"%s\" joins its consumer group (%s), so recording would take partitions from production. Record with a build that has a ManualPartitionSubscription, and give this one --replay."
                        .formatted(component.id(), type))
            .ifPresent(dangers::add);
      }
    }
    return dangers;
  }

  /** What a recording of this topology keeps about it. */
  public Recording.Source source() {
    Map<String, String> spouts = new TreeMap<>();
    components.stream()
        .filter(component -> recorded().contains(component.id()))
        .forEach(component -> spouts.put(component.id(), describeStreams(component)));
    return new Recording.Source(name, TrialConf.kryoJson(plan.submission().conf()), spouts);
  }

  /** Returns the topology with its substitutes, under the same component and task ids. */
  public Trial.Entry entry(
      Trial.Kind kind, boolean isOnStorm, Recording recording, IgnoredValues ignored) {
    StormTopology topology = plan.submission().userTopology().deepCopy();
    Substitutes substitutes = new Substitutes(kind, components, stubs, recording.lastBatch(index));
    components.forEach(component -> substitutes.put(component, topology));
    return new Trial.Entry(
        name, TrialConf.json(plan.submission().conf(), index, kind, isOnStorm), topology, ignored);
  }

  private String describeStreams(TrialComponent spout) {
    Map<String, StreamInfo> streams =
        Utils.getComponentCommon(plan.submission().userTopology(), spout.id()).get_streams();
    // Trident numbers its streams anew whenever the topology changes.
    return streams.entrySet().stream()
        .filter(stream -> Delivery.isData(stream.getKey()))
        .map(
            stream ->
                (spout.role() == Role.TRIDENT_SPOUT ? "batches" : stream.getKey())
                    + stream.getValue().get_output_fields())
        .sorted()
        .collect(joining(" and "));
  }

  private List<String> ids(Predicate<TrialComponent> test) {
    return components.stream().filter(test).map(TrialComponent::id).toList();
  }
}
