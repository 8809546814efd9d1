package dev.landfall.benchmarks.internal.workload;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/** The bolts of the workloads. */
final class Bolts {
  private Bolts() {}

  static final class Split extends BaseBasicBolt {
    private static final long serialVersionUID = 1L;

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      for (String word : input.getString(0).split(" ", -1)) {
        collector.emit(new Values(word));
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("word"));
    }
  }

  static final class Relay extends BaseBasicBolt {
    private static final long serialVersionUID = 1L;

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      collector.emit(new Values(input.getString(0)));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("sentence"));
    }
  }

  /** Counts sentences in the shared counters. */
  static class Sink extends BaseBasicBolt {
    private static final long serialVersionUID = 1L;

    private final String file;
    private transient @Nullable SharedCounters counters;
    int index;

    Sink(String file) {
      this.file = file;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      counters = new SharedCounters(file);
      index = context.getThisTaskIndex();
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      requireNonNull(counters).count(index, 1, checksum(input.getString(0)));
    }

    long checksum(String sentence) {
      return sentence.hashCode();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  static final class Count extends Sink {
    private static final long serialVersionUID = 1L;

    private final Map<String, long[]> counts = new HashMap<>();

    Count(String file) {
      super(file);
    }

    @Override
    long checksum(String word) {
      long n = ++counts.computeIfAbsent(word, unused -> new long[1])[0];
      return Corpus.gain(word, n - 1, n);
    }
  }

  /** Waits as if for a database, and in its first task ten times as long. */
  static final class Uneven extends Sink {
    private static final long serialVersionUID = 1L;
    private static final long WAIT_NANOS = 150_000;

    /**
     * The time that the task still has to wait, which is negative after it has overslept. A park
     * ends later on idle cores than on busy ones, and that would set the rate.
     */
    private long owedNanos;

    Uneven(String file) {
      super(file);
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      owedNanos += (index == 0 ? 10 : 1) * WAIT_NANOS;
      while (owedNanos > 0) {
        long start = System.nanoTime();
        LockSupport.parkNanos(owedNanos);
        owedNanos -= System.nanoTime() - start;
      }
      super.execute(input, collector);
    }
  }
}
