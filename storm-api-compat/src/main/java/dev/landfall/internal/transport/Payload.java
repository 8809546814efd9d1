package dev.landfall.internal.transport;

import java.util.List;
import org.apache.storm.shade.com.google.common.primitives.Bytes;

/**
 * An encoded batch, as two arrays that follow each other. A large last tuple or byte array is a
 * {@code tail} of its own, so that neither end copies it into or out of the batch. Else the tail is
 * empty, or begins wherever the first of the {@link Chunks} has ended.
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing compares payloads, and a copy would be costly.
record Payload(byte[] head, byte[] tail) {
  static final byte[] NO_BYTES = {};
  static final Payload NONE = new Payload(NO_BYTES, NO_BYTES);

  byte[] whole() {
    return tail.length == 0 ? head : Bytes.concat(head, tail);
  }

  /** Returns a batch record for the head, and one for a tail. */
  List<BatchRecord> toRecords(int edge, int sender, int task, long handle) {
    BatchRecord first = new BatchRecord(edge, sender, task, handle, head, 0, tail.length);
    return tail.length == 0
        ? List.of(first)
        : List.of(first, new BatchRecord(edge, sender, task, handle, tail, head.length, 0));
  }
}
