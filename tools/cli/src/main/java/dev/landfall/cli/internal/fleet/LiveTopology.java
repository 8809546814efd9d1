package dev.landfall.cli.internal.fleet;

import dev.landfall.internal.plan.StreamSpec;
import dev.landfall.internal.plan.TaskIds;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.storm.generated.BoltStats;
import org.apache.storm.generated.ExecutorInfo;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.utils.Utils;

/**
 * A topology as it runs on Storm.
 *
 * @param workers the present number, which a rebalance may have changed
 * @param tasks the ids of each component's tasks, Storm's own components among them
 * @param executors the present number in each component
 * @param tuplesPerSecond what its components have emitted over the last ten minutes
 * @param capacity the share of that time for which its busiest bolt executor has worked
 */
record LiveTopology(
    String status,
    int workers,
    Map<String, List<Integer>> tasks,
    Map<String, Integer> executors,
    double tuplesPerSecond,
    double capacity,
    TaskIdComparison taskIds) {
  private static final int WINDOW_SECONDS = 600;
  private static final String WINDOW = Integer.toString(WINDOW_SECONDS);

  static LiveTopology of(TopologyInfo info, StoredTopology stored) throws InvalidTopologyException {
    Map<String, List<Integer>> tasks = new TreeMap<>();
    Map<String, Integer> executors = new TreeMap<>();
    Set<String> slots = new HashSet<>();
    for (ExecutorSummary each : info.get_executors()) {
      ExecutorInfo range = each.get_executor_info();
      IntStream.rangeClosed(range.get_task_start(), range.get_task_end())
          .forEach(
              tasks.computeIfAbsent(each.get_component_id(), unused -> new ArrayList<>())::add);
      executors.merge(each.get_component_id(), 1, Integer::sum);
      slots.add(each.get_host() + ":" + each.get_port());
    }
    tasks.values().forEach(Collections::sort);
    // One that waits for slots has no executors yet, but its ids are settled.
    Map<String, List<Integer>> ids =
        tasks.isEmpty() ? TaskIds.of(stored.topology(), stored.conf()).byComponent() : tasks;
    int workers = slots.isEmpty() ? stored.workers() : slots.size();
    List<ExecutorSummary> measured =
        info.get_executors().stream()
            .filter(
                each ->
                    each.is_set_stats()
                        && each.get_uptime_secs() > 0
                        && !Utils.isSystemId(each.get_component_id()))
            .toList();
    return new LiveTopology(
        info.get_status(),
        workers,
        ids,
        executors,
        measured.stream().mapToDouble(LiveTopology::rateOf).sum(),
        measured.stream().mapToDouble(LiveTopology::capacityOf).max().orElse(0),
        TaskIdComparison.of(stored, workers, ids, executors));
  }

  private static double rateOf(ExecutorSummary executor) {
    return executor.get_stats().get_emitted().getOrDefault(WINDOW, Map.of()).entrySet().stream()
            .filter(stream -> !StreamSpec.isControl(stream.getKey()))
            .mapToDouble(Map.Entry::getValue)
            .sum()
        / secondsOf(executor);
  }

  private static double capacityOf(ExecutorSummary executor) {
    if (!executor.get_stats().get_specific().is_set_bolt()) {
      return 0;
    }
    BoltStats bolt = executor.get_stats().get_specific().get_bolt();
    Map<GlobalStreamId, Double> millis = bolt.get_execute_ms_avg().getOrDefault(WINDOW, Map.of());
    return bolt.get_executed().getOrDefault(WINDOW, Map.of()).entrySet().stream()
            .mapToDouble(input -> input.getValue() * millis.getOrDefault(input.getKey(), 0.0))
            .sum()
        / (1000.0 * secondsOf(executor));
  }

  private static int secondsOf(ExecutorSummary executor) {
    return Math.min(WINDOW_SECONDS, executor.get_uptime_secs());
  }
}
