package dev.landfall.beam.internal.embedding;

import dev.landfall.internal.embedding.Embedding;
import dev.landfall.internal.embedding.FieldNames;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;

/** One stream as a side output of Rows. */
record RowOutput(
    String component, String stream, Schema schema, List<Integer> positions, TupleTag<Row> tag)
    implements Serializable {
  static RowOutput of(Embedding embedding, String component, String stream, Schema schema) {
    int[] positions =
        FieldNames.positions(
            schema.getFieldNames(),
            embedding.addOutput(component, stream),
            FieldNames.describe(component, stream));
    return new RowOutput(
        component,
        stream,
        schema,
        IntStream.of(positions).boxed().toList(),
        new TupleTag<>(nameOf(component, stream)));
  }

  static String nameOf(String component, String stream) {
    return component + "/" + stream;
  }

  Row toRow(List<Object> values) {
    try {
      return Row.withSchema(schema).addValues(positions.stream().map(values::get).toList()).build();
    } catch (ClassCastException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s has values of the classes %s, which do not fit %s. Correct the schema."
              .formatted(
                  FieldNames.describe(component, stream),
                  values.stream()
                      .map(value -> value == null ? null : value.getClass().getName())
                      .toList(),
                  schema.getFields()),
          e);
    }
  }
}
