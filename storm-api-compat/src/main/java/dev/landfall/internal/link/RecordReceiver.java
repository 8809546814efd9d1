package dev.landfall.internal.link;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.transport.BatchRecord;
import dev.landfall.internal.transport.Chunks;
import java.io.DataInput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The reading end of a link. One thread reads from it, and then closes it. */
public final class RecordReceiver implements AutoCloseable {

  private final Connection connection;
  private @Nullable SharedRing ring;

  public RecordReceiver(Connection connection) {
    this.connection = connection;
  }

  /** Refuses a record that is larger than a chunk, before it allocates anything. */
  public BatchRecord read() throws IOException {
    DataInput in = connection.in();
    return switch (Frame.readFrom(in)) {
      case RECORD -> BatchRecord.readFrom(in, Chunks.MAX_BYTES);
      case RING -> {
        ring = SharedRing.open(connection.folder().resolve(in.readUTF()));
        yield read();
      }
      case RECORD_IN_RING -> {
        BatchRecord record = BatchRecord.readFrom(requireNonNull(ring).in(), Chunks.MAX_BYTES);
        ring.release();
        yield record;
      }
    };
  }

  @Override
  public void close() throws IOException {
    SharedRing open = ring;
    ring = null;
    if (open != null) {
      open.close();
    }
  }
}
