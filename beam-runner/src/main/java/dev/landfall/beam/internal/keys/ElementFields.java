package dev.landfall.beam.internal.keys;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.embedding.FieldNames;
import dev.landfall.internal.embedding.NativeGrouping;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;

/** An element as a grouping sees it: the names of its values, and how to get them. */
public record ElementFields<T>(List<String> fields, SerializableFunction<T, List<Object>> values) {
  private static final List<String> ONE_FIELD = List.of("value");

  public static <T> ElementFields<T> ofNothing() {
    return new ElementFields<>(List.of(), element -> List.of());
  }

  /** The fields of the schema, or without one the element itself. */
  public static <T> ElementFields<T> ofAll(PCollection<T> input) {
    if (!input.hasSchema()) {
      return new ElementFields<>(ONE_FIELD, element -> Collections.singletonList(element));
    }
    SerializableFunction<T, Row> toRow = input.getToRowFunction();
    return new ElementFields<>(
        input.getSchema().getFieldNames(),
        element -> new ArrayList<>(requireNonNull(toRow.apply(element)).getValues()));
  }

  public static <T> ElementFields<T> ofKey(SerializableFunction<T, ?> key) {
    return new ElementFields<>(
        ONE_FIELD,
        element -> {
          Object value = key.apply(element);
          if (value instanceof Enum || value instanceof Row) {
            throw new IllegalArgumentException(
                "The key function returned a %s, which has no task that Storm would pick. Return an enum's name, or group by field names."
                    .formatted(value.getClass().getName()));
          }
          return Collections.singletonList(value);
        });
  }

  public static <T> ElementFields<T> ofKey(PCollection<T> input, List<String> fields) {
    if (!input.hasSchema()) {
      throw new IllegalArgumentException(
          "The input has no schema, and so no fields "
              + fields
              + ". Give it one, or group by a key function.");
    }
    int[] positions =
        FieldNames.positions(fields, input.getSchema().getFieldNames(), "The input's schema");
    fields.forEach(field -> checkHash(field, input.getSchema().getField(field).getType()));
    SerializableFunction<T, Row> toRow = input.getToRowFunction();
    return new ElementFields<>(
        fields,
        element -> {
          Row row = requireNonNull(toRow.apply(element));
          return IntStream.of(positions).<Object>mapToObj(row::getValue).toList();
        });
  }

  /** Returns the view of Trident's groupings, but for the name of the batch id. */
  public ElementFields<T> inBatch(SerializableFunction<T, Long> batch) {
    SerializableFunction<T, List<Object>> own = values;
    return new ElementFields<>(
        fields,
        element ->
            NativeGrouping.inBatch(
                requireNonNull(batch.apply(element)), requireNonNull(own.apply(element))));
  }

  private static void checkHash(String field, Schema.FieldType type) {
    Schema.FieldType element =
        type.getTypeName() == Schema.TypeName.ARRAY
            ? requireNonNull(type.getCollectionElementType())
            : type;
    if (!element.getTypeName().isPrimitiveType()
        || (type.getTypeName() == Schema.TypeName.ARRAY
            && element.getTypeName() == Schema.TypeName.BYTES)) {
      throw new IllegalArgumentException(
          "Field \"%s\" is a %s, which does not hash as the value that Storm saw. Group by a key function that returns that value."
              .formatted(field, type));
    }
  }
}
