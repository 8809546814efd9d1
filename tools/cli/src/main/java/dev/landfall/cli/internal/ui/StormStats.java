package dev.landfall.cli.internal.ui;

import dev.landfall.internal.metrics.Window;
import java.util.Map;
import org.apache.storm.generated.BoltAggregateStats;
import org.apache.storm.generated.CommonAggregateStats;
import org.apache.storm.generated.ComponentAggregateStats;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.ExecutorAggregateStats;
import org.apache.storm.generated.ExecutorInfo;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.TopologyStats;
import org.apache.storm.utils.Time;
import org.jspecify.annotations.Nullable;

/** Nimbus's counts and errors under the names of Storm UI's REST API. */
final class StormStats {
  /** Where Storm cuts a component's last error. */
  private static final int LAST_ERROR_CHARS = 200;

  private StormStats() {}

  static JsonFields of(ComponentAggregateStats stats) {
    CommonAggregateStats common = stats.get_common_stats();
    JsonFields fields =
        new JsonFields()
            .with("emitted", common.get_emitted())
            .with("transferred", common.get_transferred())
            .with("acked", common.get_acked())
            .with("failed", common.get_failed());
    if (stats.get_specific_stats().is_set_spout()) {
      return fields.withDecimal(
          "completeLatency", stats.get_specific_stats().get_spout().get_complete_latency_ms());
    }
    BoltAggregateStats bolt = stats.get_specific_stats().get_bolt();
    return fields
        .with("executed", bolt.get_executed())
        .withDecimal("executeLatency", bolt.get_execute_latency_ms())
        .withDecimal("processLatency", bolt.get_process_latency_ms())
        .withDecimal("capacity", bolt.get_capacity());
  }

  static JsonFields ofTopology(TopologyStats stats, Window window) {
    String label = window.label();
    return new JsonFields()
        .withWindow(window, "windowPretty")
        .with("emitted", stats.get_window_to_emitted().get(label))
        .with("transferred", stats.get_window_to_transferred().get(label))
        .with("acked", stats.get_window_to_acked().get(label))
        .with("failed", stats.get_window_to_failed().get(label))
        .withDecimal(
            "completeLatency",
            stats.get_window_to_complete_latencies_ms().getOrDefault(label, 0.0));
  }

  /** {@code uptimes} are those of the workers, by HOST:PORT. */
  static JsonFields ofExecutor(ExecutorAggregateStats stats, Map<String, Integer> uptimes) {
    ExecutorSummary executor = stats.get_exec_summary();
    ExecutorInfo tasks = executor.get_executor_info();
    return of(stats.get_stats())
        .withId("id", "encodedId", "[" + tasks.get_task_start() + "-" + tasks.get_task_end() + "]")
        .with("host", executor.get_host())
        .with("port", executor.get_port())
        .withUptime(
            uptimes.getOrDefault(
                executor.get_host() + ":" + executor.get_port(), executor.get_uptime_secs()))
        .with("workerLogLink", "");
  }

  static JsonFields ofError(ErrorInfo error) {
    return new JsonFields()
        .with("errorTime", error.get_error_time_secs())
        .with("errorLapsedSecs", Time.deltaSecs(error.get_error_time_secs()))
        .with("errorHost", error.get_host())
        .with("errorPort", error.get_port())
        .with("errorWorkerLogLink", "");
  }

  static JsonFields ofLastError(@Nullable ErrorInfo error) {
    return error == null
        ? new JsonFields()
            .with("lastError", "")
            .with("errorTime", null)
            .with("errorLapsedSecs", null)
            .with("errorHost", "")
            .with("errorPort", null)
            .with("errorWorkerLogLink", "")
        : ofError(error)
            .with(
                "lastError",
                error
                    .get_error()
                    .substring(0, Math.min(LAST_ERROR_CHARS, error.get_error().length())));
  }
}
