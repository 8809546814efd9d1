package dev.landfall.migration;

import dev.landfall.flink.StormGroupings;
import dev.landfall.flink.StormSavepoint;
import java.io.IOException;
import java.util.Objects;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Step 3 on Flink, for a word count that was stateful. The argument is its savepoint. */
public final class WithOldCounts {
  private WithOldCounts() {}

  @SuppressWarnings("unchecked") // Flink's varargs are generic.
  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = OnFlink.environment();
    DataStream<Tuple2<String, Long>> old =
        StormSavepoint.at(args[0]).read(env, "count", Types.STRING, Types.LONG);
    DataStream<Tuple2<String, Long>> fresh =
        env.fromData(SentenceSpout.SENTENCES)
            .flatMap(
                (sentence, out) ->
                    SplitBolt.wordsOf(sentence).forEach(word -> out.collect(Tuple2.of(word, 1L))),
                old.getType());
    StormGroupings.fields(old.union(fresh), 3, pair -> pair.f0).map(new Add()).setParallelism(3);
    env.execute();
  }

  private static final class Add extends RichMapFunction<Tuple2<String, Long>, Long> {
    private static final long serialVersionUID = 1L;

    @Override
    public Long map(Tuple2<String, Long> more) throws IOException {
      ValueState<Long> sum =
          getRuntimeContext().getState(new ValueStateDescriptor<>("sum", Types.LONG));
      sum.update(Objects.requireNonNullElse(sum.value(), 0L) + more.f1);
      CountBolt.print(
          getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(), more.f0, sum.value());
      return sum.value();
    }
  }
}
