package dev.landfall.flink.internal;

import dev.landfall.flink.internal.flinkapi.AtomicTypeInfo;
import dev.landfall.internal.transport.BatchRecord;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/**
 * Tells Flink to move batch records with {@link BatchRecordSerializer}, and never with its own
 * Kryo.
 */
final class BatchRecordType extends AtomicTypeInfo<BatchRecord> {
  private static final long serialVersionUID = 1L;

  static final BatchRecordType INSTANCE = new BatchRecordType();

  private BatchRecordType() {
    super(BatchRecord.class);
  }

  @Override
  public TypeSerializer<BatchRecord> createSerializer(SerializerConfig config) {
    return new BatchRecordSerializer();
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
