package dev.landfall.cli.internal.check;

import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.StreamSpec;
import dev.landfall.internal.routing.Grouping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.Config;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** Finds groupings by unknown fields, and cycles that no max spout pending limits. */
final class EdgeFindings {
  private EdgeFindings() {}

  static List<Finding> of(Plan plan) {
    List<Finding> findings = new ArrayList<>();
    plan.streams().forEach(stream -> findings.addAll(unknownFields(stream)));
    plan.components().stream()
        .filter(
            each -> each.isSpout() && !each.id().equals(CheckpointSpout.CHECKPOINT_COMPONENT_ID))
        .forEach(spout -> unboundedCycle(plan, spout).ifPresent(findings::add));
    return findings;
  }

  /** A submit accepts a field that only another stream of the sender has. */
  private static List<Finding> unknownFields(StreamSpec stream) {
    List<Finding> findings = new ArrayList<>();
    for (StreamSpec.Subscription each : stream.subscriptions()) {
      if (each.grouping() instanceof Grouping.ByFields grouping) {
        grouping.fields().stream()
            .filter(field -> !stream.fields().contains(field))
            .map(
                field ->
                    Grouping.ByFields.unknownField(
                        each.bolt(), stream.globalId(), field, stream.fields()))
            .forEach(
                message ->
                    findings.add(
                        FindingCode.UNKNOWN_GROUPING_FIELD.ofMessage(
                            Optional.of(each.bolt()), message)));
      }
    }
    return findings;
  }

  private static Optional<Finding> unboundedCycle(Plan plan, Component spout) {
    List<String> bolts = plan.behindFeedbackEdges(spout).stream().map(Component::id).toList();
    Map<String, Object> conf =
        Confs.ofComponent(
            plan.submission().conf(),
            Utils.getComponentCommon(plan.submission().systemTopology(), spout.id()));
    boolean hasLimit = ObjectReader.getInt(conf.get(Config.TOPOLOGY_MAX_SPOUT_PENDING), 0) > 0;
    if (bolts.isEmpty() || (hasLimit && plan.hasAckers())) {
      return Optional.empty();
    }
    return Optional.of(
        FindingCode.UNBOUNDED_CYCLE
            .at(
                spout.id(),
                "The tuples of spout \"%s\" reach a cycle through %s, and %s. If too many wait there, their worker fails."
                    .formatted(
                        spout.id(),
                        bolts,
                        hasLimit
                            ? "without ackers its max pending does nothing"
                            : "it has no max pending"),
                "Set topology.max.spout.pending, keep ackers on, and anchor the tuples in the cycle.")
            // Within one worker, the cycle floods Storm just the same.
            .asNoteIf(plan.workerCount() == 1));
  }
}
