package dev.landfall.internal.plan;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.InvalidTopologyException;

/** Components, tasks, executors, workers and edges of one run of a topology. Immutable. */
public final class Plan implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String runId;
  private final Submission submission;
  private final List<ExecutorSpec> executors;
  private final Map<String, Component> components = new LinkedHashMap<>();
  private final List<StreamSpec> streams;
  private final List<Edge> edges;
  private final List<ExecutorSpec> executorByTask = new ArrayList<>();
  private final boolean hasAckers;

  Plan(
      String runId,
      Submission submission,
      List<ExecutorSpec> executors,
      List<Component> components,
      List<StreamSpec> streams,
      List<Edge> edges) {
    this.runId = runId;
    this.submission = submission;
    this.executors = List.copyOf(executors);
    this.streams = List.copyOf(streams);
    this.edges = List.copyOf(edges);
    components.forEach(component -> this.components.put(component.id(), component));
    executors.forEach(executor -> executor.tasks().forEach(task -> executorByTask.add(executor)));
    hasAckers = StormCommon.hasAckers(submission.conf());
  }

  public static Plan of(Submission submission) throws InvalidTopologyException {
    return of(submission, UUID.randomUUID().toString());
  }

  /** Every JVM makes the same plan of the same submission. */
  public static Plan of(Submission submission, String runId) throws InvalidTopologyException {
    return new Planner(submission).plan(runId);
  }

  /** Unlike the topology id, this is unique among all JVMs. */
  public String runId() {
    return runId;
  }

  public Submission submission() {
    return submission;
  }

  public boolean hasAckers() {
    return hasAckers;
  }

  /** Returns the components so that each comes after the senders of its forward edges. */
  public List<Component> components() {
    return List.copyOf(components.values());
  }

  public Component component(String id) {
    return requireNonNull(components.get(id), id);
  }

  /** Returns all executors by id, those of the acker and the event logger included. */
  public List<ExecutorSpec> executors() {
    return executors;
  }

  /** Returns those of the {@link #executors} that run in that worker. */
  public List<ExecutorSpec> executorsIn(int worker) {
    return executors.stream().filter(each -> each.worker() == worker).toList();
  }

  public ExecutorSpec executorOf(int task) {
    return executorByTask.get(task - 1);
  }

  /** Whether that number is the id of a spout task, and so of one that acks may be sent to. */
  public boolean tracksTrees(int task) {
    Component owner =
        task < 1 || task > taskCount() ? null : components.get(executorOf(task).component());
    return hasAckers && owner != null && owner.isSpout();
  }

  /** Task ids run from 1 to this number. */
  public int taskCount() {
    return executorByTask.size();
  }

  public int workerCount() {
    return executors.stream().mapToInt(ExecutorSpec::worker).max().orElse(0) + 1;
  }

  /** The largest number of executors in one component. */
  public int width() {
    return components.values().stream().mapToInt(each -> each.executors().size()).max().orElse(1);
  }

  /** Returns the streams by index. */
  public List<StreamSpec> streams() {
    return streams;
  }

  /** Returns the edges by index. */
  public List<Edge> edges() {
    return edges;
  }

  public List<Edge> forwardEdgesFrom(Component sender) {
    return edges.stream()
        .filter(edge -> !edge.isFeedback() && edge.from().equals(sender.id()))
        .toList();
  }

  public List<Edge> forwardEdgesInto(Component receiver) {
    return edges.stream()
        .filter(edge -> !edge.isFeedback() && edge.to().equals(receiver.id()))
        .toList();
  }

  /** Returns the receivers of the feedback edges that tuples from {@code source} can reach. */
  public List<Component> behindFeedbackEdges(Component source) {
    Set<String> reached = new HashSet<>(Set.of(source.id()));
    for (int size = 0; size < reached.size(); ) {
      size = reached.size();
      reached.addAll(
          edges.stream().filter(edge -> reached.contains(edge.from())).map(Edge::to).toList());
    }
    return edges.stream()
        .filter(edge -> edge.isFeedback() && reached.contains(edge.from()))
        .map(edge -> component(edge.to()))
        .distinct()
        .toList();
  }

  /**
   * Returns the components to which {@code sender} may send acks or the tuples of a feedback edge.
   */
  public List<Component> feedbackReceivers(Component sender) {
    Set<String> ids = new TreeSet<>();
    edges.stream()
        .filter(edge -> edge.isFeedback() && edge.from().equals(sender.id()))
        .forEach(edge -> ids.add(edge.to()));
    if (hasAckers && !sender.isSpout()) {
      // Not only the spouts upstream: bolts can share tuples through a static, and ack them.
      components.values().stream().filter(Component::isSpout).forEach(spout -> ids.add(spout.id()));
    }
    return ids.stream().map(this::component).toList();
  }
}
