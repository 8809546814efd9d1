package dev.landfall.flink.internal;

import dev.landfall.internal.transport.Parcel;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/** Tells Flink to move parcels with {@link ParcelSerializer}, and never with its own Kryo. */
final class ParcelType extends TypeInformation<Parcel> {
  private static final long serialVersionUID = 1L;

  static final ParcelType INSTANCE = new ParcelType();

  @Override
  public TypeSerializer<Parcel> createSerializer(SerializerConfig config) {
    return new ParcelSerializer();
  }

  @Override
  public Class<Parcel> getTypeClass() {
    return Parcel.class;
  }

  @Override
  public boolean isBasicType() {
    return false;
  }

  @Override
  public boolean isTupleType() {
    return false;
  }

  @Override
  public boolean isKeyType() {
    return false;
  }

  @Override
  public int getArity() {
    return 1;
  }

  @Override
  public int getTotalFields() {
    return 1;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof ParcelType;
  }

  @Override
  public boolean equals(Object other) {
    return canEqual(other);
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  @Override
  public String toString() {
    return "Parcel";
  }
}
