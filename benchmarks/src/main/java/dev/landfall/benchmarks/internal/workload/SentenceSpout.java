package dev.landfall.benchmarks.internal.workload;

import static java.util.Objects.requireNonNull;

import dev.landfall.benchmarks.internal.workload.SharedCounters.Cell;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/**
 * Emits the corpus until it is told to stop. With a rate it keeps a schedule, and measures each ack
 * against the time at which the sentence should have been sent.
 */
final class SentenceSpout extends BaseRichSpout {
  private static final long serialVersionUID = 1L;

  private final String file;
  private final boolean isAcked;

  /** 0 for as fast as it may. */
  private final double nanosApart;

  private final Histogram micros = new Histogram(3);
  private transient @Nullable SharedCounters counters;
  private transient @Nullable SpoutOutputCollector collector;
  private long next;
  private long start;

  SentenceSpout(String file, boolean isAcked, long perSecond) {
    this.file = file;
    this.isAcked = isAcked;
    nanosApart = perSecond == 0 ? 0 : 1e9 / (double) perSecond;
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
    counters = new SharedCounters(file);
    collector = out;
  }

  @Override
  public void nextTuple() {
    SharedCounters cells = requireNonNull(counters);
    if (cells.get(Cell.PHASE) == SharedCounters.STOPPING) {
      cells.set(Cell.P50_MICROS, micros.getValueAtPercentile(50));
      cells.set(Cell.P99_MICROS, micros.getValueAtPercentile(99));
      cells.set(Cell.HAS_STOPPED, 1);
    } else if (nanosApart == 0 || isDue(cells)) {
      requireNonNull(collector).emit(new Values(Corpus.sentence(next)), isAcked ? next : null);
      cells.set(Cell.EMITTED, ++next);
    }
  }

  @Override
  public void ack(Object id) {
    SharedCounters cells = requireNonNull(counters);
    cells.add(Cell.ACKED, 1);
    if (nanosApart > 0 && cells.get(Cell.PHASE) == SharedCounters.MEASURING) {
      micros.recordValue(Math.max(0, System.nanoTime() - dueAt((Long) id)) / 1000);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("sentence"));
  }

  /** A cold JVM falls behind. The schedule starts anew during the warm-up, and never after it. */
  private boolean isDue(SharedCounters cells) {
    long now = System.nanoTime();
    if (next == 0
        || (now - dueAt(next) > 50_000_000 && cells.get(Cell.PHASE) == SharedCounters.WARMING_UP)) {
      start += now - dueAt(next);
    }
    return now - dueAt(next) >= 0;
  }

  private long dueAt(long number) {
    return start + (long) ((double) number * nanosApart);
  }
}
