package dev.landfall.internal.nimbus;

import dev.landfall.internal.launch.Launch;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.stats.Counts;
import dev.landfall.internal.worker.Worker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.storm.generated.BoltStats;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.ExecutorInfo;
import org.apache.storm.generated.ExecutorSpecificStats;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.SpoutStats;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologySummary;

/** A running topology in Nimbus's Thrift structs. The counts are exact, and cover the whole run. */
final class Descriptions {
  private static final String WINDOW = ":all-time";

  private Descriptions() {}

  static TopologySummary summary(Launch launch) {
    Plan plan = launch.plan();
    return new TopologySummary(
        launch.id(),
        plan.submission().name(),
        plan.taskCount(),
        plan.executors().size(),
        plan.workerCount(),
        launch.uptimeSeconds(),
        launch.status());
  }

  static TopologyInfo info(Launch launch) {
    List<ExecutorSummary> executors = new ArrayList<>();
    Map<String, List<ErrorInfo>> errors = new HashMap<>();
    Plan plan = launch.plan();
    int firstPort = Worker.firstPort(plan.submission().conf());
    for (ExecutorSpec spec : plan.executors()) {
      ExecutorInfo tasks =
          new ExecutorInfo(spec.firstTask(), spec.firstTask() + spec.tasks().size() - 1);
      ExecutorSummary executor =
          new ExecutorSummary(
              tasks,
              spec.component(),
              "localhost",
              firstPort + spec.worker(),
              launch.uptimeSeconds());
      executor.set_stats(stats(launch, spec));
      executors.add(executor);
      errors.put(spec.component(), new ArrayList<>(launch.stats().errors(spec.component())));
    }
    return new TopologyInfo(
        launch.id(),
        plan.submission().name(),
        launch.uptimeSeconds(),
        executors,
        launch.status(),
        errors);
  }

  private static ExecutorStats stats(Launch launch, ExecutorSpec spec) {
    Map<GlobalStreamId, Counts> in = new HashMap<>();
    Map<String, Counts> out = new HashMap<>();
    launch
        .stats()
        .byStream(spec.tasks())
        .forEach(
            (stream, counts) -> {
              if (counts.received > 0) {
                in.put(stream, counts);
              }
              if (counts.emitted > 0) {
                out.put(stream.get_streamId(), counts);
              }
            });
    boolean isSpout =
        launch.plan().submission().systemTopology().get_spouts().containsKey(spec.component());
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
      Map<K, Counts> rows, Function<Counts, V> cell) {
    Map<K, V> cells = new HashMap<>();
    rows.forEach((key, counts) -> cells.put(key, cell.apply(counts)));
    return Map.of(WINDOW, cells);
  }
}
