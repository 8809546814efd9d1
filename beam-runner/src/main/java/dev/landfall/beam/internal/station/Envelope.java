package dev.landfall.beam.internal.station;

import dev.landfall.internal.transport.Parcel;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.util.VarInt;

/**
 * An element of the pipeline: a parcel, numbered from 0 among those with its sender and receiver.
 */
public record Envelope(long number, Parcel parcel) {
  public static final int NO_EDGE = -2;

  /** Carries nothing: it starts a task, or shows that a source is alive. */
  public static final Envelope SIGNAL =
      new Envelope(0, new Parcel(NO_EDGE, 0, Parcel.EVERY_TASK, 0, new byte[0]));

  public static final Coder<Envelope> CODER = new EnvelopeCoder();

  public boolean isSignal() {
    return parcel.edge() == NO_EDGE;
  }

  private static final class EnvelopeCoder extends AtomicCoder<Envelope> {
    private static final long serialVersionUID = 1L;

    @Override
    public void encode(Envelope envelope, OutputStream out) throws IOException {
      VarInt.encode(envelope.number, out);
      envelope.parcel.writeTo(new DataOutputStream(out));
    }

    @Override
    public Envelope decode(InputStream in) throws IOException {
      return new Envelope(VarInt.decodeLong(in), Parcel.readFrom(new DataInputStream(in)));
    }
  }
}
