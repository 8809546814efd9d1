package dev.landfall.flink.internal;

import dev.landfall.internal.transport.Parcel;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Copies a parcel's bytes. The values in it were encoded inside {@code emit}. */
public final class ParcelSerializer extends TypeSerializer<Parcel> {
  private static final long serialVersionUID = 1L;

  @Override
  public void serialize(Parcel parcel, DataOutputView out) throws IOException {
    parcel.writeTo(out);
  }

  @Override
  public Parcel deserialize(DataInputView in) throws IOException {
    return Parcel.readFrom(in);
  }

  @Override
  public Parcel deserialize(Parcel reuse, DataInputView in) throws IOException {
    return deserialize(in);
  }

  @Override
  public void copy(DataInputView in, DataOutputView out) throws IOException {
    serialize(deserialize(in), out);
  }

  @Override
  public Parcel copy(Parcel parcel) {
    return parcel;
  }

  @Override
  public Parcel copy(Parcel parcel, Parcel reuse) {
    return parcel;
  }

  @Override
  public Parcel createInstance() {
    return new Parcel(0, 0, 0, 0, new byte[0]);
  }

  @Override
  public boolean isImmutableType() {
    return true;
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public TypeSerializer<Parcel> duplicate() {
    return this;
  }

  @Override
  public TypeSerializerSnapshot<Parcel> snapshotConfiguration() {
    return new Snapshot();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ParcelSerializer;
  }

  @Override
  public int hashCode() {
    return ParcelSerializer.class.getName().hashCode();
  }

  /** Flink asks for one, though no parcel is ever part of a checkpoint. */
  public static final class Snapshot extends SimpleTypeSerializerSnapshot<Parcel> {
    public Snapshot() {
      super(ParcelSerializer::new);
    }
  }
}
