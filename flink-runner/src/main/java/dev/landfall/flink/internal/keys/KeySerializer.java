package dev.landfall.flink.internal.keys;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.StormKey;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeutils.CompositeTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Writes a key's values as a Row. Savepoints name this class and its snapshot, so both must stay.
 */
public final class KeySerializer extends TypeSerializer<StormKey> {
  private static final long serialVersionUID = 1L;

  private final TypeSerializer<Row> rows;
  private final KeyPlacement placement;

  KeySerializer(TypeSerializer<Row> rows, KeyPlacement placement) {
    this.rows = rows;
    this.placement = placement;
  }

  @Override
  public void serialize(StormKey key, DataOutputView out) throws IOException {
    rows.serialize(Row.of(key.values().toArray()), out);
  }

  @Override
  public StormKey deserialize(DataInputView in) throws IOException {
    return keyOf(rows.deserialize(in));
  }

  @Override
  public StormKey deserialize(StormKey reuse, DataInputView in) throws IOException {
    return deserialize(in);
  }

  @Override
  public void copy(DataInputView in, DataOutputView out) throws IOException {
    rows.copy(in, out);
  }

  @Override
  public StormKey copy(StormKey key) {
    return keyOf(rows.copy(Row.of(key.values().toArray())));
  }

  @Override
  public StormKey copy(StormKey key, StormKey reuse) {
    return copy(key);
  }

  @Override
  public StormKey createInstance() {
    return keyOf(rows.createInstance());
  }

  @Override
  public boolean isImmutableType() {
    return false;
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public TypeSerializer<StormKey> duplicate() {
    return new KeySerializer(rows.duplicate(), placement);
  }

  @Override
  public TypeSerializerSnapshot<StormKey> snapshotConfiguration() {
    return new Snapshot(this);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof KeySerializer that
        && rows.equals(that.rows)
        && placement.equals(that.placement);
  }

  @Override
  public int hashCode() {
    return Objects.hash(rows, placement);
  }

  private StormKey keyOf(Row row) {
    return placement.keyOf(IntStream.range(0, row.getArity()).mapToObj(row::getField).toList());
  }

  /** Version 1 holds the number of tasks and the max parallelism, as two ints. */
  public static final class Snapshot
      extends CompositeTypeSerializerSnapshot<StormKey, KeySerializer> {
    private @Nullable KeyPlacement placement;

    public Snapshot() {}

    private Snapshot(KeySerializer serializer) {
      super(serializer);
      placement = serializer.placement;
    }

    @Override
    protected int getCurrentOuterSnapshotVersion() {
      return 1;
    }

    @Override
    protected void writeOuterSnapshot(DataOutputView out) throws IOException {
      out.writeInt(requireNonNull(placement).tasks());
      out.writeInt(placement.maxParallelism());
    }

    @Override
    protected void readOuterSnapshot(int version, DataInputView in, ClassLoader loader)
        throws IOException {
      placement = new KeyPlacement(in.readInt(), in.readInt());
    }

    @Override
    protected OuterSchemaCompatibility resolveOuterSchemaCompatibility(
        TypeSerializerSnapshot<StormKey> old) {
      if (old instanceof Snapshot stored && !Objects.equals(stored.placement, placement)) {
        // Flink's own message for an incompatible key would not say why.
        throw new IllegalStateException(
            "The state was stored by a fields grouping with %s, but the job now has %s, so keys would miss their state. Restore it with the stored numbers."
                .formatted(stored.placement, placement));
      }
      return OuterSchemaCompatibility.COMPATIBLE_AS_IS;
    }

    @Override
    protected TypeSerializer<?>[] getNestedSerializers(KeySerializer serializer) {
      return new TypeSerializer<?>[] {serializer.rows};
    }

    @Override
    @SuppressWarnings("unchecked") // It is the one that getNestedSerializers gave.
    protected KeySerializer createOuterSerializerWithNestedSerializers(TypeSerializer<?>[] nested) {
      return new KeySerializer((TypeSerializer<Row>) nested[0], requireNonNull(placement));
    }
  }
}
