package dev.landfall.flink.internal;

import dev.landfall.internal.transport.BatchRecord;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Copies a batch record's bytes. The values in it were encoded inside {@code emit}. */
public final class BatchRecordSerializer extends TypeSerializer<BatchRecord> {
  private static final long serialVersionUID = 1L;

  @Override
  public void serialize(BatchRecord record, DataOutputView out) throws IOException {
    record.writeTo(out);
  }

  @Override
  public BatchRecord deserialize(DataInputView in) throws IOException {
    return BatchRecord.readFrom(in);
  }

  @Override
  public BatchRecord deserialize(BatchRecord reuse, DataInputView in) throws IOException {
    return deserialize(in);
  }

  @Override
  public void copy(DataInputView in, DataOutputView out) throws IOException {
    serialize(deserialize(in), out);
  }

  @Override
  public BatchRecord copy(BatchRecord record) {
    return record;
  }

  @Override
  public BatchRecord copy(BatchRecord record, BatchRecord reuse) {
    return record;
  }

  @Override
  public BatchRecord createInstance() {
    return new BatchRecord(0, 0, 0, 0, new byte[0]);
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
  public TypeSerializer<BatchRecord> duplicate() {
    return this;
  }

  @Override
  public TypeSerializerSnapshot<BatchRecord> snapshotConfiguration() {
    return new Snapshot();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof BatchRecordSerializer;
  }

  @Override
  public int hashCode() {
    return BatchRecordSerializer.class.getName().hashCode();
  }

  /** Flink asks for one, though no batch record is ever part of a checkpoint. */
  public static final class Snapshot extends SimpleTypeSerializerSnapshot<BatchRecord> {
    public Snapshot() {
      super(BatchRecordSerializer::new);
    }
  }
}
