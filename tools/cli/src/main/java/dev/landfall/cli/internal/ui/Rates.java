package dev.landfall.cli.internal.ui;

import dev.landfall.cli.internal.report.HtmlTag;
import dev.landfall.internal.health.TaskActivity;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What some tasks of one component have done in the last seconds. Those of a worker that does not
 * run are missing.
 */
record Rates(List<TaskActivity> tasks) {
  static final List<String> HEADS =
      List.of("Executed", "Emitted", "Acked", "Failed", "Capacity", "Back pressure", "Latency");

  double sum(ToDoubleFunction<TaskActivity> rate) {
    return tasks.stream().mapToDouble(rate).sum();
  }

  /** As on Storm, that of the busiest executor. */
  double capacity() {
    return tasks.stream().mapToDouble(TaskActivity::busy).max().orElse(0);
  }

  /** Each task counts by its tuples. */
  double latencyMillis() {
    ToDoubleFunction<TaskActivity> tuples = task -> Math.max(task.executed(), task.acked());
    return sum(tuples) == 0
        ? 0
        : sum(task -> task.latencyMillis() * tuples.applyAsDouble(task)) / sum(tuples);
  }

  /** Returns one for each of the {@link #HEADS}. */
  List<HtmlTag> cells(boolean isSpout) {
    if (tasks.isEmpty()) {
      return Parts.numberCells(Collections.nCopies(HEADS.size(), "–").toArray());
    }
    return Parts.numberCells(
        isSpout ? "" : Parts.rate(sum(TaskActivity::executed)),
        Parts.rate(sum(TaskActivity::emitted)),
        Parts.rate(sum(TaskActivity::acked)),
        Parts.rate(sum(TaskActivity::failed)),
        isSpout ? "" : Parts.percent(capacity()),
        Parts.percent(tasks.stream().mapToDouble(TaskActivity::backPressured).max().orElse(0)),
        Parts.millis(latencyMillis()));
  }
}
