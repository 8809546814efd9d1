package dev.landfall.migration;

import dev.landfall.flink.EmbeddedBolt;
import dev.landfall.flink.StormGroupings;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Steps 2 and 3 on Flink. The argument is the step. */
public final class OnFlink {
  private OnFlink() {}

  /** Runs one step in this JVM. */
  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = environment();
    if (args[0].equals("2")) {
      withOldBolts(env);
    } else {
      allNative(env);
    }
    env.execute();
  }

  /** Returns a local environment that listens only on loopback. */
  static StreamExecutionEnvironment environment() {
    Configuration conf = new Configuration();
    List.of("jobmanager.bind-host", "taskmanager.bind-host", "rest.bind-address")
        .forEach(key -> conf.setString(key, "127.0.0.1"));
    return StreamExecutionEnvironment.createLocalEnvironment(2, conf);
  }

  private static void withOldBolts(StreamExecutionEnvironment env) {
    DataStream<String> sentences = env.fromData(SentenceSpout.SENTENCES);
    DataStream<String> words =
        EmbeddedBolt.of("split", new SplitBolt())
            .withInputFields("sentence")
            .applyTo(StormGroupings.shuffle(sentences), Types.STRING);
    EmbeddedBolt.of("count", new CountBolt())
        .withInputFields("word")
        .applyTo(StormGroupings.fields(words, 3, word -> word), Types.VOID);
  }

  private static void allNative(StreamExecutionEnvironment env) {
    DataStream<String> sentences = env.fromData(SentenceSpout.SENTENCES);
    DataStream<String> words =
        StormGroupings.shuffle(sentences)
            .flatMap(
                (sentence, out) -> SplitBolt.wordsOf(sentence).forEach(out::collect), Types.STRING);
    StormGroupings.fields(words, 3, word -> word).map(new Count()).setParallelism(3);
  }

  private static final class Count extends RichMapFunction<String, Long> {
    private static final long serialVersionUID = 1L;

    @Override
    public Long map(String word) throws IOException {
      ValueState<Long> count =
          getRuntimeContext().getState(new ValueStateDescriptor<>("count", Types.LONG));
      count.update(Objects.requireNonNullElse(count.value(), 0L) + 1);
      CountBolt.print(
          getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(), word, count.value());
      return count.value();
    }
  }
}
