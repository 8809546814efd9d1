package dev.landfall.conformance.internal.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.Arrays;

/** A value that Kryo carries only if the topology has set it up; see {@link KryoSetup}. */
public record Payload(String text) {
  /** The text that {@link ToTheEnd} writes, but refuses to read. */
  public static final String UNREADABLE = "unreadable";

  /**
   * Relies on having a buffer to itself, as generated code and stream codecs do. It writes no
   * length, notes its absolute position, and reads up to the end of the buffer, which it then
   * wipes. So the value must be the last of its tuple.
   */
  public static final class ToTheEnd extends Serializer<Payload> {
    @Override
    public void write(Kryo kryo, Output output, Payload value) {
      output.writeInt(output.position() + Integer.BYTES);
      output.writeBytes(value.text.getBytes(UTF_8));
    }

    @Override
    public Payload read(Kryo kryo, Input input, Class<? extends Payload> type) {
      int start = input.readInt();
      byte[] buffer = input.getBuffer();
      String text = new String(buffer, start, buffer.length - start, UTF_8);
      Arrays.fill(buffer, start, buffer.length, (byte) 0);
      input.setPosition(input.limit());
      if (text.equals(UNREADABLE)) {
        throw new KryoException("This payload cannot be read");
      }
      return new Payload(text);
    }
  }
}
