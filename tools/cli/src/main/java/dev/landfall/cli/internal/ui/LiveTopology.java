package dev.landfall.cli.internal.ui;

import dev.landfall.internal.health.Health;
import dev.landfall.internal.health.WorkerHealth;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.remote.RemoteCluster;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.storm.Constants;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/**
 * One topology as the cluster has it now.
 *
 * @param errors newest first
 */
record LiveTopology(
    TopologySummary summary, Plan plan, List<WorkerHealth> workers, List<Problem> errors) {
  /** The source of a worker's death. */
  static final String WORKER = "worker";

  /** A bolt that is busy for this share of its time has little left. */
  private static final double SATURATED = 0.8;

  /** {@code source} is a component, or else says what has failed. */
  record Problem(String source, boolean isOfComponent, ErrorInfo error) {}

  static LiveTopology read(RemoteCluster.Client nimbus, String id) throws TException {
    TopologyInfo info = nimbus.getTopologyInfo(id);
    TopologySummary summary = nimbus.getTopologySummaryByName(info.get_name());
    List<Problem> errors = new ArrayList<>();
    info.get_errors()
        .forEach(
            (component, own) -> {
              boolean isOfWorker = component.equals(Constants.SYSTEM_COMPONENT_ID);
              own.forEach(
                  error ->
                      errors.add(new Problem(isOfWorker ? WORKER : component, !isOfWorker, error)));
            });
    nimbus
        .jobFailure(info.get_name())
        .ifPresent(error -> errors.add(new Problem("Flink job", false, error)));
    errors.sort(Comparator.comparingInt(problem -> -problem.error().get_error_time_secs()));
    Submission submission =
        new Submission(
            info.get_name(),
            id,
            nimbus.getTopologyConf(id),
            nimbus.getUserTopology(id),
            nimbus.getTopology(id),
            true,
            Map.of());
    return new LiveTopology(summary, Plan.of(submission), nimbus.workersOf(id), errors);
  }

  String id() {
    return summary.get_id();
  }

  String name() {
    return summary.get_name();
  }

  Health health() {
    return Health.in(summary);
  }

  Optional<WorkerHealth> worker(int index) {
    return workers.stream().filter(worker -> worker.index() == index).findFirst();
  }

  /** Says why no TaskManager has told of a worker. */
  Health.Condition ofMissingWorker() {
    return health().condition() == Health.Condition.WAITING_FOR_SLOTS
        ? Health.Condition.WAITING_FOR_SLOTS
        : Health.Condition.UNKNOWN;
  }

  Rates ratesOf(List<Integer> tasks) {
    Set<Integer> wanted = Set.copyOf(tasks);
    return new Rates(
        workers.stream()
            .flatMap(worker -> worker.tasks().stream())
            .filter(task -> wanted.contains(task.task()))
            .toList());
  }

  List<Problem> errorsOf(String component) {
    return errors.stream()
        .filter(problem -> problem.isOfComponent() && problem.source().equals(component))
        .toList();
  }

  /**
   * Returns the busiest bolt, if it is saturated. The time that a bolt waits for those behind it
   * does not count as busy.
   */
  Optional<String> bottleneck() {
    return plan.components().stream()
        .filter(component -> !component.isSpout() && !Utils.isSystemId(component.id()))
        .max(Comparator.comparingDouble(bolt -> ratesOf(bolt.tasks()).capacity()))
        .filter(bolt -> ratesOf(bolt.tasks()).capacity() >= SATURATED)
        .map(Component::id);
  }
}
