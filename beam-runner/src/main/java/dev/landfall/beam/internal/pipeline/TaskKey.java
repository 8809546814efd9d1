package dev.landfall.beam.internal.pipeline;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.util.VarInt;

/**
 * The key of a receiving task, or on a cluster of the receiving subtask. The salt only steers it to
 * a chosen part of the runner.
 */
public record TaskKey(int task, int salt) implements Serializable {
  public static final Coder<TaskKey> CODER = new KeyCoder();

  /** Savepoints store this coder under its full name, which must stay. */
  private static final class KeyCoder extends AtomicCoder<TaskKey> {
    private static final long serialVersionUID = 1L;

    @Override
    public void encode(TaskKey key, OutputStream out) throws IOException {
      VarInt.encode(key.task, out);
      VarInt.encode(key.salt, out);
    }

    @Override
    public TaskKey decode(InputStream in) throws IOException {
      return new TaskKey(VarInt.decodeInt(in), VarInt.decodeInt(in));
    }

    @Override
    public boolean consistentWithEquals() {
      return true;
    }
  }
}
