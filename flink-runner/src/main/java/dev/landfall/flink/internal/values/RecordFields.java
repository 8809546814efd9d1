package dev.landfall.flink.internal.values;

import dev.landfall.internal.embedding.FieldNames;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.CompositeType;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.typeutils.PojoTypeInfo;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.api.java.typeutils.TupleTypeInfo;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a Flink type. POJOs and Rows with names are matched by name. Tuples, other Rows and
 * all remaining types, which count as one field, are matched by position.
 */
public final class RecordFields<T> implements Serializable {
  private static final long serialVersionUID = 1L;

  private final TypeInformation<T> type;
  private final boolean isPojo;
  private final boolean isComposite;
  private final List<String> names;
  private final List<TypeInformation<?>> types = new ArrayList<>();

  public RecordFields(TypeInformation<T> type) {
    this(type, type instanceof PojoTypeInfo);
  }

  private RecordFields(TypeInformation<T> type, boolean isPojo) {
    this.type = type;
    this.isPojo = isPojo;
    isComposite = isPojo || type instanceof RowTypeInfo || type instanceof TupleTypeInfo;
    if (isComposite) {
      CompositeType<T> composite = (CompositeType<T>) type;
      names =
          isPojo && type.getTypeClass().isRecord()
              ? Stream.of(type.getTypeClass().getRecordComponents())
                  .map(RecordComponent::getName)
                  .toList()
              : List.of(composite.getFieldNames());
      names.forEach(name -> types.add(composite.getTypeAt(composite.getFieldIndex(name))));
    } else if (type.getTypeClass() == Row.class
        || Tuple.class.isAssignableFrom(type.getTypeClass())) {
      throw new IllegalArgumentException(
          "Flink does not know the fields of %s. State them, as with Types.ROW_NAMED or Types.TUPLE."
              .formatted(type));
    } else {
      names = List.of("f0");
      types.add(type);
    }
  }

  /** A POJO as a key is one value, with its own hash. */
  public static <K> RecordFields<K> ofKey(TypeInformation<K> type) {
    return new RecordFields<>(type, false);
  }

  public List<String> names() {
    return names;
  }

  /** Returns the fields that the user has named, or else all, in their order. */
  public List<String> orAll(List<String> named) {
    if (!named.isEmpty()) {
      return named;
    }
    if (isPojo && !type.getTypeClass().isRecord() && names.size() > 1) {
      throw new IllegalArgumentException(
          "The fields of %s have no order. Name those that Storm code is to see, in its order, among %s."
              .formatted(type.getTypeClass().getName(), names));
    }
    return names;
  }

  public List<TypeInformation<?>> typesOf(List<String> fields) {
    return IntStream.of(positions(fields)).<TypeInformation<?>>mapToObj(types::get).toList();
  }

  /** Reads fields that the type has, under its own names. */
  public Reader<T> select(List<String> fields) {
    return new Reader<>(this, positions(fields));
  }

  /** Reads a record as a tuple with these fields. */
  public Reader<T> asTuple(List<String> fields) {
    return hasNames() ? select(fields) : new Reader<>(this, byPosition(fields, "The tuple"));
  }

  /**
   * Makes records from the tuples of a stream; {@code stream} describes it for an error message.
   */
  public Writer<T> fromTuple(List<String> fields, String stream, SerializerConfig config) {
    int[] positions =
        hasNames() ? FieldNames.positions(names, fields, stream) : byPosition(fields, stream);
    return new Writer<>(this, positions, stream, type.createSerializer(config));
  }

  private boolean hasNames() {
    return isPojo || !IntStream.range(0, names.size()).allMatch(i -> names.get(i).equals("f" + i));
  }

  private int[] positions(List<String> fields) {
    return FieldNames.positions(fields, names, "The type " + type);
  }

  private int[] byPosition(List<String> fields, String owner) {
    if (fields.size() != names.size()) {
      throw new IllegalArgumentException(
          "%s has the fields %s, but the type %s has %d. Use a type with as many, or a Row or POJO whose fields have those names."
              .formatted(owner, fields, type, names.size()));
    }
    return IntStream.range(0, names.size()).toArray();
  }

  private Field field(int position) {
    PojoTypeInfo<T> pojo = (PojoTypeInfo<T>) type;
    Field field = pojo.getPojoFieldAt(pojo.getFieldIndex(names.get(position))).getField();
    field.setAccessible(true);
    return field;
  }

  /** Turns a record into values. */
  public static final class Reader<T> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final RecordFields<T> shape;
    private final int[] positions;
    private transient Field @Nullable [] fields;

    private Reader(RecordFields<T> shape, int[] positions) {
      this.shape = shape;
      this.positions = positions;
    }

    public List<Object> read(T record) {
      List<Object> values = new ArrayList<>(positions.length);
      for (int i = 0; i < positions.length; i++) {
        values.add(get(record, i));
      }
      return values;
    }

    private @Nullable Object get(T record, int i) {
      if (shape.type instanceof RowTypeInfo) {
        Row row = (Row) record;
        // A Row from Row.withNames has no positions.
        return row.getFieldNames(false) == null
            ? row.getField(positions[i])
            : row.getField(shape.names.get(positions[i]));
      } else if (shape.type instanceof TupleTypeInfo) {
        return ((Tuple) record).getField(positions[i]);
      } else if (!shape.isPojo) {
        return record;
      }
      if (fields == null) {
        fields = IntStream.of(positions).mapToObj(shape::field).toArray(Field[]::new);
      }
      try {
        return fields[i].get(record);
      } catch (IllegalAccessException e) {
        throw new LinkageError("The field was made accessible", e);
      }
    }
  }

  /** Turns values into a record. */
  public static final class Writer<T> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final RecordFields<T> shape;
    private final int[] positions;
    private final String stream;
    private final TypeSerializer<T> blanks;

    private Writer(
        RecordFields<T> shape, int[] positions, String stream, TypeSerializer<T> blanks) {
      this.shape = shape;
      this.positions = positions;
      this.stream = stream;
      this.blanks = blanks;
    }

    public T write(List<Object> values) {
      Object[] own = new Object[positions.length];
      for (int i = 0; i < own.length; i++) {
        own[i] = values.get(positions[i]);
        Class<?> wanted = shape.types.get(i).getTypeClass();
        if (own[i] != null && !wanted.isPrimitive() && !wanted.isInstance(own[i])) {
          throw new IllegalArgumentException(
              "%s has a %s as value %d, but the type %s wants a %s there. Correct the type."
                  .formatted(
                      stream,
                      own[i].getClass().getName(),
                      positions[i],
                      shape.type,
                      wanted.getName()));
        }
      }
      try {
        return shape.type.getTypeClass().cast(build(own));
      } catch (ReflectiveOperationException e) {
        throw new IllegalArgumentException(
            "%s has values that %s does not take".formatted(stream, shape.type), e);
      }
    }

    private Object build(Object[] own) throws ReflectiveOperationException {
      Class<T> type = shape.type.getTypeClass();
      if (!shape.isComposite) {
        return own[0];
      } else if (type.isRecord()) {
        return type.getConstructor(
                Stream.of(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new))
            .newInstance(own);
      }
      T record = blanks.createInstance();
      for (int i = 0; i < own.length; i++) {
        if (record instanceof Row row) {
          row.setField(i, own[i]);
        } else if (record instanceof Tuple tuple) {
          tuple.setField(own[i], i);
        } else {
          shape.field(i).set(record, own[i]);
        }
      }
      return record;
    }
  }
}
