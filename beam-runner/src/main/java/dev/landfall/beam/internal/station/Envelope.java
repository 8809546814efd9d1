package dev.landfall.beam.internal.station;

import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.internal.transport.BatchRecord;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.util.VarInt;

/**
 * Holds the coder of a {@link SequencedBatch}. Savepoints store the coder under its full name, so
 * the coder, this class and this package must keep their names.
 */
public final class Envelope {
  public static final Coder<SequencedBatch> CODER = new EnvelopeCoder();

  private Envelope() {}

  private static final class EnvelopeCoder extends AtomicCoder<SequencedBatch> {
    private static final long serialVersionUID = 1L;

    @Override
    public void encode(SequencedBatch batch, OutputStream out) throws IOException {
      VarInt.encode(batch.number(), out);
      batch.record().writeTo(new DataOutputStream(out));
    }

    @Override
    public SequencedBatch decode(InputStream in) throws IOException {
      return new SequencedBatch(
          VarInt.decodeLong(in), BatchRecord.readFrom(new DataInputStream(in)));
    }
  }
}
