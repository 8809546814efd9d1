package dev.landfall.internal.executor;

import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.StreamSpec;
import java.util.Arrays;
import org.apache.storm.Constants;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/** One bolt task's input streams. Any thread may look them up. */
final class InStreams {
  /** Its counts are in no report. */
  final InStream ticks =
      new InStream(Constants.SYSTEM_COMPONENT_ID, Constants.SYSTEM_TICK_STREAM_ID, new Counts());

  private final Plan plan;
  private final RunStats stats;
  private final int task;

  /** By stream index, and only for the executor's thread. */
  private final @Nullable InStream[] byIndex;

  /** Replaced as a whole when the first tuple of a stream comes. */
  private volatile InStream[] seen = {};

  InStreams(Plan plan, RunStats stats, int task) {
    this.plan = plan;
    this.stats = stats;
    this.task = task;
    byIndex = new InStream[plan.streams().size()];
  }

  /** For the executor's thread. */
  InStream at(int index) {
    InStream stream = byIndex[index];
    if (stream == null) {
      StreamSpec spec = plan.streams().get(index);
      stream = new InStream(spec.component(), spec.id(), stats.of(task, spec));
      byIndex[index] = stream;
      InStream[] more = Arrays.copyOf(seen, seen.length + 1);
      more[more.length - 1] = stream;
      seen = more;
    }
    return stream;
  }

  /** A tuple of a stream that the task does not get, which it has made itself, counts as a tick. */
  Counts countsOf(Tuple tuple) {
    for (InStream stream : seen) {
      if (stream.carries(tuple)) {
        return stream.counts();
      }
    }
    return ticks.counts();
  }
}
