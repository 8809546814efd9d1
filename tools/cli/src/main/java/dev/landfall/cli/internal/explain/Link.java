package dev.landfall.cli.internal.explain;

import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.routing.Grouping;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * An edge with its subscriptions, and what each engine makes of it. The command line cannot see the
 * runners, so {@code ExplainIT} holds these names to the job and the pipeline that they build.
 */
record Link(Edge edge, List<Flow> flows) {
  static List<Link> allOf(Plan plan) {
    return plan.components().stream()
        .flatMap(sender -> plan.edges().stream().filter(edge -> edge.from().equals(sender.id())))
        .map(edge -> new Link(edge, flowsOf(plan, edge)))
        .toList();
  }

  private static List<Flow> flowsOf(Plan plan, Edge edge) {
    return plan.component(edge.from()).streams().stream()
        .flatMap(
            stream ->
                stream.subscriptions().stream()
                    .filter(each -> each.bolt().equals(edge.to()))
                    .map(each -> new Flow(stream, each.grouping())))
        .sorted(Comparator.comparing(Flow::isControl))
        .toList();
  }

  /** Whether it carries none of the user's tuples. */
  boolean isControl() {
    return flows.stream().allMatch(Flow::isControl);
  }

  /** The flows with the user's tuples, or all if it has no such flow. */
  List<Flow> mainFlows() {
    return isControl() ? flows : flows.stream().filter(flow -> !flow.isControl()).toList();
  }

  /** As Flink's own UI names it. A feedback edge has it on the way to the receiver's tail. */
  String flinkPartitioner() {
    if (edge.isBroadcast()) {
      return "BROADCAST";
    }
    if (!edge.isFeedback() && edge.isOnly(Grouping.Global.class)) {
      return "GLOBAL";
    }
    return !edge.isFeedback() && edge.isOnly(Grouping.ByFields.class) ? "HASH" : "CUSTOM";
  }

  /** A feedback edge has none, as it passes outside the pipeline. */
  Optional<String> beamTransform() {
    return edge.isFeedback()
        ? Optional.empty()
        : Optional.of("%s (%s to %s)".formatted(edge.groupingName(), edge.from(), edge.to()));
  }

  String beamWords() {
    return beamTransform().orElse("none: closes a cycle, on the back channel");
  }
}
