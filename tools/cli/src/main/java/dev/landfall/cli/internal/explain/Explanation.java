package dev.landfall.cli.internal.explain;

import dev.landfall.cli.internal.report.NumberText;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.WorkerMemory;
import java.util.List;

/**
 * What {@code explain} says about one topology, in any format. Components and edges are listed
 * upstream first.
 */
public record Explanation(
    Plan plan,
    List<ExplainedComponent> components,
    List<ExplainedEdge> edges,
    List<KeyAnswer> keys) {
  static List<Explanation> of(List<Plan> plans, List<KeyQuestion> questions) {
    List<KeyAnswer> answers =
        questions.stream().flatMap(question -> question.answer(plans).stream()).toList();
    return plans.stream()
        .map(
            plan ->
                new Explanation(
                    plan,
                    ExplainedComponent.allOf(plan),
                    ExplainedEdge.allOf(plan),
                    answers.stream().filter(answer -> answer.plan().equals(plan)).toList()))
        .toList();
  }

  public static Explanation of(Plan plan) {
    return of(List.of(plan), List.of()).get(0);
  }

  public String name() {
    return plan.submission().name();
  }

  /**
   * Returns the numbers of components, tasks, executors and workers, without the ackers, which do
   * not run.
   */
  public String size() {
    List<ExplainedComponent> running =
        components.stream().filter(ExplainedComponent::runs).toList();
    return String.join(
        ", ",
        NumberText.count(running.size(), "component"),
        NumberText.count(running.stream().mapToInt(each -> each.tasks().size()).sum(), "task"),
        NumberText.count(
            running.stream().mapToInt(each -> each.executors().size()).sum(), "executor"),
        NumberText.count(plan.workerCount(), "worker"));
  }

  /** The least managed memory of a slot. A cluster job has one slot for each worker. */
  int slotMegabytes() {
    return WorkerMemory.of(plan).slotMegabytes();
  }

  /** Says what the job takes of a cluster, which is the same on both engines. */
  String clusterText() {
    return "On a cluster: %s with at least %d MB of managed memory, and %s for each spout and bolt"
        .formatted(
            NumberText.count(plan.workerCount(), "slot"),
            slotMegabytes(),
            NumberText.count(plan.workerCount(), "subtask"));
  }
}
