package dev.landfall.benchmarks.internal.rewrite;

import static java.util.Objects.requireNonNull;

import dev.landfall.benchmarks.internal.workload.Corpus;
import dev.landfall.benchmarks.internal.workload.SharedCounters;
import dev.landfall.benchmarks.internal.workload.SharedCounters.Cell;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * The unacked word count, with the same parallelism. Its argument is the file of the shared
 * counters.
 */
public final class FlinkWordCount {
  private FlinkWordCount() {}

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(2);
    env.getConfig().enableObjectReuse();
    env.fromSequence(0, Long.MAX_VALUE - 1)
        .setParallelism(1)
        .flatMap(new Sentences(args[0]))
        .setParallelism(1)
        .rebalance()
        .flatMap(FlinkWordCount::split, Types.STRING)
        .keyBy(word -> word, Types.STRING)
        .flatMap(new Count(args[0]));
    env.execute();
  }

  private static void split(String sentence, Collector<String> out) {
    for (String word : sentence.split(" ", -1)) {
      out.collect(word);
    }
  }

  private static final class Sentences extends RichFlatMapFunction<Long, String> {
    private static final long serialVersionUID = 1L;

    private final String file;
    private transient @Nullable SharedCounters counters;

    Sentences(String file) {
      this.file = file;
    }

    @Override
    public void open(OpenContext context) {
      counters = new SharedCounters(file);
    }

    @Override
    public void flatMap(Long number, Collector<String> out) {
      SharedCounters cells = requireNonNull(counters);
      if (cells.get(Cell.PHASE) == SharedCounters.STOPPING) {
        cells.set(Cell.HAS_STOPPED, 1);
      } else {
        out.collect(Corpus.sentence(number));
        cells.set(Cell.EMITTED, number + 1);
      }
    }
  }

  private static final class Count extends RichFlatMapFunction<String, String> {
    private static final long serialVersionUID = 1L;

    private final String file;
    private transient @Nullable SharedCounters counters;
    private transient @Nullable ValueState<Long> count;
    private int index;

    Count(String file) {
      this.file = file;
    }

    @Override
    public void open(OpenContext context) {
      counters = new SharedCounters(file);
      count = getRuntimeContext().getState(new ValueStateDescriptor<>("count", Types.LONG));
      index = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    }

    @Override
    public void flatMap(String word, Collector<String> out) throws Exception {
      Long before = requireNonNull(count).value();
      long n = before == null ? 1 : before + 1;
      count.update(n);
      requireNonNull(counters).count(index, 1, Corpus.gain(word, n - 1, n));
    }
  }
}
