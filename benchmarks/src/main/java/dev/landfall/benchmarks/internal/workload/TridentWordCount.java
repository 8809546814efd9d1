package dev.landfall.benchmarks.internal.workload;

import static java.util.Objects.requireNonNull;

import dev.landfall.benchmarks.internal.workload.SharedCounters.Cell;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.BaseFilter;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.operation.TridentOperationContext;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.spout.IBatchSpout;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.trident.testing.Split;
import org.apache.storm.trident.tuple.TridentTuple;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/** The word count in Trident, whose sink sees each new count of a state in memory. */
final class TridentWordCount {
  private TridentWordCount() {}

  static StormTopology of(String file, int sentencesPerBatch) {
    TridentTopology trident = new TridentTopology();
    trident
        .newStream("sentences", new Batches(file, sentencesPerBatch))
        .parallelismHint(1)
        .shuffle()
        .each(new Fields("sentence"), new Split(), new Fields("word"))
        .parallelismHint(2)
        .groupBy(new Fields("word"))
        .persistentAggregate(new MemoryMapState.Factory(), new Count(), new Fields("count"))
        .parallelismHint(2)
        .newValuesStream()
        .each(new Fields("word", "count"), new Sink(file));
    return trident.build();
  }

  /** A replayed batch gets new sentences, so the driver's check of the counts fails the run. */
  private static final class Batches implements IBatchSpout {
    private static final long serialVersionUID = 1L;

    private final String file;
    private final int size;
    private transient @Nullable SharedCounters counters;
    private long next;

    Batches(String file, int size) {
      this.file = file;
      this.size = size;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context) {
      counters = new SharedCounters(file);
    }

    @Override
    public void emitBatch(long batch, TridentCollector collector) {
      SharedCounters cells = requireNonNull(counters);
      if (cells.get(Cell.PHASE) == SharedCounters.STOPPING) {
        cells.set(Cell.HAS_STOPPED, 1);
        return;
      }
      for (int i = 0; i < size; i++) {
        collector.emit(new Values(Corpus.sentence(next++)));
      }
      cells.set(Cell.EMITTED, next);
    }

    @Override
    public void ack(long batch) {}

    @Override
    public void close() {}

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return new HashMap<>(); // Trident adds to it.
    }

    @Override
    public Fields getOutputFields() {
      return new Fields("sentence");
    }
  }

  private static final class Sink extends BaseFilter {
    private static final long serialVersionUID = 1L;

    private final String file;
    private final Map<String, long[]> counts = new HashMap<>();
    private transient @Nullable SharedCounters counters;
    private int index;

    Sink(String file) {
      this.file = file;
    }

    @Override
    public void prepare(Map<String, Object> conf, TridentOperationContext context) {
      counters = new SharedCounters(file);
      index = context.getPartitionIndex();
    }

    @Override
    public boolean isKeep(TridentTuple tuple) {
      String word = tuple.getString(0);
      long now = tuple.getLong(1);
      long[] last = counts.computeIfAbsent(word, unused -> new long[1]);
      requireNonNull(counters).count(index, now - last[0], Corpus.gain(word, last[0], now));
      last[0] = now;
      return false;
    }
  }
}
