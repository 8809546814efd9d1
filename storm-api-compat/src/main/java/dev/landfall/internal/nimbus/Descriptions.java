package dev.landfall.internal.nimbus;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.internal.launch.TopologyHandle;
import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.metrics.Window;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.worker.WorkerAddress;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.generated.BoltStats;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.ExecutorInfo;
import org.apache.storm.generated.ExecutorSpecificStats;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.NumErrorsChoice;
import org.apache.storm.generated.SpoutStats;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologySummary;

/** A running topology in Nimbus's Thrift structs. The counts are exact. */
final class Descriptions {

  private Descriptions() {}

  static TopologySummary summary(TopologyHandle live) {
    Plan plan = live.plan();
    TopologySummary summary =
        new TopologySummary(
            live.id(),
            plan.submission().name(),
            plan.taskCount(),
            plan.executors().size(),
            plan.workerCount(),
            live.uptimeSeconds(),
            live.status());
    summary.set_owner((String) plan.submission().conf().get(Config.TOPOLOGY_SUBMITTER_USER));
    live.health().ifPresent(health -> summary.set_sched_status(health.text()));
    return summary;
  }

  static ExecutorSummary summary(TopologyHandle live, ExecutorSpec spec) {
    WorkerAddress worker = live.workers().get(spec.worker());
    return new ExecutorSummary(
        new ExecutorInfo(spec.firstTask(), spec.firstTask() + spec.tasks().size() - 1),
        spec.component(),
        worker.host(),
        worker.port(),
        live.uptimeSeconds());
  }

  static TopologyInfo info(TopologyHandle live, GetInfoOptions options) {
    List<ExecutorSummary> executors = new ArrayList<>();
    Map<String, List<ErrorInfo>> errors = new HashMap<>();
    Plan plan = live.plan();
    int errorLimit =
        switch (requireNonNullElse(options.get_num_err_choice(), NumErrorsChoice.ALL)) {
          case NONE -> 0;
          case ONE -> 1;
          case ALL -> Integer.MAX_VALUE;
        };
    // These say why workers have died.
    List<ErrorInfo> ofWorkers = live.stats().errors(Constants.SYSTEM_COMPONENT_ID);
    if (!ofWorkers.isEmpty()) {
      errors.put(
          Constants.SYSTEM_COMPONENT_ID,
          new ArrayList<>(ofWorkers.stream().limit(errorLimit).toList()));
    }
    for (ExecutorSpec spec : plan.executors()) {
      ExecutorSummary executor = summary(live, spec);
      executor.set_stats(stats(live, spec));
      executors.add(executor);
      errors.put(
          spec.component(),
          new ArrayList<>(
              live.stats().errors(spec.component()).stream().limit(errorLimit).toList()));
    }
    return new TopologyInfo(
        live.id(),
        plan.submission().name(),
        live.uptimeSeconds(),
        executors,
        live.status(),
        errors);
  }

  private static ExecutorStats stats(TopologyHandle live, ExecutorSpec spec) {
    Map<Window, Map<GlobalStreamId, Counts>> in = new EnumMap<>(Window.class);
    Map<Window, Map<String, Counts>> out = new EnumMap<>(Window.class);
    for (Window window : Window.values()) {
      Map<GlobalStreamId, Counts> inputs = new HashMap<>();
      Map<String, Counts> outputs = new HashMap<>();
      live.stats()
          .byStream(spec.tasks(), window)
          .forEach(
              (stream, counts) -> {
                if (counts.received + counts.acked + counts.failed > 0) {
                  inputs.put(stream, counts);
                }
                if (counts.emitted + counts.acked + counts.failed > 0
                    && stream.get_componentId().equals(spec.component())) {
                  outputs.put(stream.get_streamId(), counts);
                }
              });
      in.put(window, inputs);
      out.put(window, outputs);
    }
    boolean isSpout =
        live.plan().submission().systemTopology().get_spouts().containsKey(spec.component());
    ExecutorSpecificStats specific =
        isSpout
            ? ExecutorSpecificStats.spout(
                new SpoutStats(
                    column(out, c -> c.acked),
                    column(out, c -> c.failed),
                    column(out, c -> c.ackLatency().millis())))
            : ExecutorSpecificStats.bolt(
                new BoltStats(
                    column(in, c -> c.acked),
                    column(in, c -> c.failed),
                    column(in, c -> c.ackLatency().millis()),
                    column(in, c -> c.received),
                    column(in, c -> c.executeLatency().millis())));
    return new ExecutorStats(
        column(out, c -> c.emitted), column(out, c -> c.transferred), specific, 1);
  }

  private static <K, V> Map<String, Map<K, V>> column(
      Map<Window, Map<K, Counts>> windows, Function<Counts, V> cell) {
    Map<String, Map<K, V>> column = new HashMap<>();
    windows.forEach(
        (window, rows) -> {
          Map<K, V> cells = new HashMap<>();
          rows.forEach((key, counts) -> cells.put(key, cell.apply(counts)));
          column.put(window.label(), cells);
        });
    return column;
  }
}
