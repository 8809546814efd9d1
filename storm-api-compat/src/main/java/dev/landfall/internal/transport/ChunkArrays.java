package dev.landfall.internal.transport;

import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;

/**
 * The spare arrays of full {@link Chunks} in this JVM. A new array is cleared and is in no
 * processor's cache, which costs more than the copy into it. Thread safe.
 */
public final class ChunkArrays {
  private static final BlockingDeque<byte[]> SPARE = new LinkedBlockingDeque<>(8);

  private ChunkArrays() {}

  /** Returns an array that the caller must fill entirely, since it may hold an earlier chunk. */
  static byte[] take(int length) {
    byte[] spare = length == Chunks.CHUNK_BYTES ? SPARE.pollFirst() : null;
    return spare != null ? spare : new byte[length];
  }

  /**
   * Says that the record has been copied onward, and that nothing will read it again. A record's
   * first chunk is never reused, since {@link Chunks#join} keeps it.
   */
  public static void recycle(BatchRecord record) {
    if (record.bytesBefore() > 0 && record.payload().length == Chunks.CHUNK_BYTES) {
      var unused = SPARE.offerFirst(record.payload());
    }
  }
}
