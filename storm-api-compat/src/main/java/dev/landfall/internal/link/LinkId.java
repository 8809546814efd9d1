package dev.landfall.internal.link;

import dev.landfall.internal.plan.DurableState;
import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.Plan;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Names one kind of link. Each worker has one link of each kind that its plan needs, so that back
 * pressure stays with a component.
 *
 * @param component is {@link #FEEDBACK} for the feedback channel, and {@link #STATE} for that to
 *     the state store
 * @param isInput whether its batch records go into the worker
 */
public record LinkId(String component, boolean isInput) implements Serializable {
  /** No id of the user's starts so. */
  public static final String FEEDBACK = "__feedback";

  public static final String STATE = "__state";

  public static LinkId into(String component) {
    return new LinkId(component, true);
  }

  public static LinkId outOf(String component) {
    return new LinkId(component, false);
  }

  /** Returns the links of a plan. One worker needs none for tuples, since none leaves it. */
  public static Set<LinkId> allOf(Plan plan) {
    Set<LinkId> links = new HashSet<>();
    if (!DurableState.componentsOf(plan).isEmpty()) {
      links.addAll(List.of(outOf(STATE), into(STATE)));
    }
    if (plan.workerCount() > 1) {
      for (Edge edge : plan.edges()) {
        if (!edge.isFeedback()) {
          links.addAll(List.of(outOf(edge.from()), into(edge.to())));
        }
      }
      if (plan.components().stream()
          .anyMatch(sender -> !plan.feedbackReceivers(sender).isEmpty())) {
        links.addAll(List.of(outOf(FEEDBACK), into(FEEDBACK)));
      }
    }
    return links;
  }

  public boolean isOfComponent() {
    return !isFeedback() && !isState();
  }

  public boolean isState() {
    return component.equals(STATE);
  }

  public boolean isFeedback() {
    return component.equals(FEEDBACK);
  }
}
