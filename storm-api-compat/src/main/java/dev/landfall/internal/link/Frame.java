package dev.landfall.internal.link;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** What a link's socket carries next. */
enum Frame {
  /** A batch record follows. */
  RECORD,
  /** The file name of the link's {@link SharedRing} follows. */
  RING,
  /** Nothing follows, but the ring holds a batch record. */
  RECORD_IN_RING;

  private static final Frame[] ALL = values();

  static Frame readFrom(DataInput in) throws IOException {
    return ALL[in.readByte()];
  }

  @SuppressWarnings("EnumOrdinal") // Both ends of a link have the same classes.
  void writeTo(DataOutput out) throws IOException {
    out.writeByte(ordinal());
  }
}
