package dev.landfall.migration;

import dev.landfall.beam.RunBolt;
import dev.landfall.beam.StormGroupings;
import java.util.List;
import java.util.Objects;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.state.MapState;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;

/** Steps 2 and 3 on Beam. The argument is the step. */
public final class OnBeam {
  private static final Schema SENTENCE = Schema.builder().addStringField("sentence").build();
  private static final Schema WORD = Schema.builder().addStringField("word").build();

  private OnBeam() {}

  /** Runs one step on the DirectRunner. */
  public static void main(String[] args) {
    Pipeline pipeline = Pipeline.create();
    if (args[0].equals("2")) {
      withOldBolts(pipeline);
    } else {
      allNative(pipeline);
    }
    pipeline.run().waitUntilFinish();
  }

  private static void withOldBolts(Pipeline pipeline) {
    List<Row> sentences =
        SentenceSpout.SENTENCES.stream()
            .map(text -> Row.withSchema(SENTENCE).addValue(text).build())
            .toList();
    pipeline
        .apply(Create.of(sentences).withRowSchema(SENTENCE))
        .apply(StormGroupings.shuffle(2))
        .apply(RunBolt.of("split", new SplitBolt(), 2).withOutput(WORD))
        .getSinglePCollection()
        .apply(StormGroupings.fields(3, "word"))
        .apply(RunBolt.of("count", new CountBolt(), 3));
  }

  private static void allNative(Pipeline pipeline) {
    pipeline
        .apply(Create.of(SentenceSpout.SENTENCES))
        .apply(FlatMapElements.into(TypeDescriptors.strings()).via(SplitBolt::wordsOf))
        .apply(StormGroupings.fields(3, word -> word))
        .apply(ParDo.of(new Count()));
  }

  private static final class Count extends DoFn<KV<Integer, String>, Long> {
    private static final long serialVersionUID = 1L;

    @StateId("counts")
    @SuppressWarnings("unused") // Beam finds it by reflection.
    private final StateSpec<MapState<String, Long>> spec =
        StateSpecs.map(StringUtf8Coder.of(), VarLongCoder.of());

    @ProcessElement
    public void count(
        @Element KV<Integer, String> word, @StateId("counts") MapState<String, Long> counts) {
      long count = Objects.requireNonNullElse(counts.get(word.getValue()).read(), 0L) + 1;
      counts.put(word.getValue(), count);
      CountBolt.print(word.getKey(), word.getValue(), count);
    }
  }
}
