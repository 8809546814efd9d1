package dev.landfall.cli.internal.explain;

import dev.landfall.internal.launch.LaunchedTopology;
import dev.landfall.internal.metrics.RunStats;

/** What happened to a topology under {@code local}. */
record RunResult(String description, boolean hasFailed, RunStats stats) {
  static RunResult of(String engine, LaunchedTopology launch) {
    String ending = launch.wasCutShort() ? ", stopped with tuples on their way" : "";
    return new RunResult(
        launch.hasFailed() ? "failed on " + engine : "ran on " + engine + ending,
        launch.hasFailed(),
        launch.stats());
  }
}
