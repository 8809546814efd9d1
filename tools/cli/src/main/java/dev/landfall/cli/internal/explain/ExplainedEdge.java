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
public record ExplainedEdge(Edge planned, List<ExplainedSubscription> subscriptions) {
  static List<ExplainedEdge> allOf(Plan plan) {
    return plan.components().stream()
        .flatMap(sender -> plan.edges().stream().filter(edge -> edge.from().equals(sender.id())))
        .map(edge -> new ExplainedEdge(edge, subscriptionsOf(plan, edge)))
        .toList();
  }

  private static List<ExplainedSubscription> subscriptionsOf(Plan plan, Edge edge) {
    return plan.component(edge.from()).streams().stream()
        .flatMap(
            stream ->
                stream.subscriptions().stream()
                    .filter(each -> each.bolt().equals(edge.to()))
                    .map(each -> new ExplainedSubscription(stream, each.grouping())))
        .sorted(Comparator.comparing(ExplainedSubscription::isControl))
        .toList();
  }

  /** Whether the edge carries none of the user's tuples. */
  public boolean isControl() {
    return subscriptions.stream().allMatch(ExplainedSubscription::isControl);
  }

  /** Returns the subscriptions that carry the user's tuples, or all if none does. */
  List<ExplainedSubscription> mainSubscriptions() {
    return isControl()
        ? subscriptions
        : subscriptions.stream().filter(subscription -> !subscription.isControl()).toList();
  }

  /**
   * Returns the partitioner as Flink's UI names it. For a feedback edge, that is the partitioner
   * ahead of the feedback sink.
   */
  String flinkPartitioner() {
    if (planned.isBroadcast()) {
      return "BROADCAST";
    }
    if (!planned.isFeedback() && planned.isOnly(Grouping.Global.class)) {
      return "GLOBAL";
    }
    return !planned.isFeedback() && planned.isOnly(Grouping.ByFields.class) ? "HASH" : "CUSTOM";
  }

  /** Returns the transform's name. A feedback edge has none, as it passes outside the pipeline. */
  Optional<String> beamTransform() {
    return planned.isFeedback()
        ? Optional.empty()
        : Optional.of(
            "%s (%s to %s)".formatted(planned.groupingName(), planned.from(), planned.to()));
  }

  String beamText() {
    return beamTransform().orElse("none: closes a cycle");
  }
}
