package dev.landfall.flink.internal;

import dev.landfall.internal.transport.Parcel;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/** Tells Flink to move parcels with {@link ParcelSerializer}, and never with its own Kryo. */
final class ParcelType extends AtomicTypeInfo<Parcel> {
  private static final long serialVersionUID = 1L;

  static final ParcelType INSTANCE = new ParcelType();

  private ParcelType() {
    super(Parcel.class);
  }

  @Override
  public TypeSerializer<Parcel> createSerializer(SerializerConfig config) {
    return new ParcelSerializer();
  }

  @Override
  public boolean isKeyType() {
    return false;
  }

  @Override
  public String toString() {
    return "Parcel";
  }
}
