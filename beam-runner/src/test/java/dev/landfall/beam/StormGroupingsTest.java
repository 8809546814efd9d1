package dev.landfall.beam;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.JavaFieldSchema;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.annotations.DefaultSchema;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.storm.grouping.ShuffleGrouping;
import org.apache.storm.utils.TupleUtils;
import org.junit.jupiter.api.Test;

/** The conformance suite compares each grouping with Storm. This covers what is Beam's own. */
class StormGroupingsTest {
  @DefaultSchema(JavaFieldSchema.class)
  public static class Word {
    public String text;

    @Override
    public boolean equals(Object other) {
      return other instanceof Word word && text.equals(word.text);
    }

    @Override
    public int hashCode() {
      return text.hashCode();
    }
  }

  private final Pipeline pipeline =
      Pipeline.create(PipelineOptionsFactory.fromArgs("--runner=DirectRunner").create());

  @Test
  void fieldsOfAUserTypeAreFoundByItsSchemaAndItsCoderIsKept() {
    Word word = new Word();
    word.text = "seven";
    PCollection<Word> words = pipeline.apply(Create.of(word));

    PCollection<KV<Integer, Word>> keyed = words.apply(StormGroupings.fields(12, "text"));

    assertThat(keyed.getCoder()).isEqualTo(KvCoder.of(VarIntCoder.of(), words.getCoder()));
    PAssert.that(keyed)
        .containsInAnyOrder(KV.of(TupleUtils.chooseTaskIndex(List.of("seven"), 12), word));
    pipeline.run().waitUntilFinish();
  }

  @Test
  void displayDataShowsTheGrouping() {
    assertThat(DisplayData.from(StormGroupings.partialKey(3, "a", "b")).items())
        .extracting(item -> item.getKey() + "=" + item.getValue())
        .containsExactlyInAnyOrder("grouping=partialKey", "tasks=3", "fields=a, b");
  }

  @Test
  void aDirectIndexOutOfRangeFailsTheRun() {
    pipeline.apply(Create.of(3)).apply(StormGroupings.direct(3, n -> n));

    assertThatThrownBy(() -> pipeline.run().waitUntilFinish())
        .hasMessageContaining("names task index 3, but there are 3 tasks");
  }

  @Test
  void wrongUseFailsWhenThePipelineIsBuilt() {
    Schema schema =
        Schema.builder()
            .addStringField("word")
            .addRowField("inner", Schema.builder().build())
            .build();
    PCollection<Row> rows = pipeline.apply(Create.empty(schema));
    PCollection<String> strings = pipeline.apply(Create.of("a"));

    assertThatThrownBy(() -> rows.apply(StormGroupings.fields(3, "wrod")))
        .hasMessageContaining("no field \"wrod\". Choose among [word, inner]");
    assertThatThrownBy(() -> rows.apply(StormGroupings.fields(3, "inner")))
        .hasMessageContaining("Group by a key function");
    assertThatThrownBy(() -> strings.apply(StormGroupings.fields(3, "word")))
        .hasMessageContaining("has no schema");
    assertThatThrownBy(() -> strings.apply(StormGroupings.custom(3, new ShuffleGrouping() {})))
        .hasMessageContaining("cannot be serialized");
    assertThatThrownBy(() -> StormGroupings.shuffle(0)).hasMessageContaining("1 or more");
  }
}
