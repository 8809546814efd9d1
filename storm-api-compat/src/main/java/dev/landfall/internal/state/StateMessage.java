package dev.landfall.internal.state;

import dev.landfall.internal.transport.BatchRecord;
import dev.landfall.internal.transport.Chunks;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.storm.shade.com.google.common.collect.Iterators;

/**
 * What a task and the store tell each other. Entries are cut into parts, each of which is one batch
 * record.
 *
 * @param session names one load of the task's state, and so tells the task's present copy from
 *     earlier ones
 * @param sequence numbers the changes of a session from 1. The load itself is 0
 * @param replyTo is for the engine, and comes back with the answer
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing compares messages.
record StateMessage(
    Kind kind,
    int task,
    long session,
    long sequence,
    int replyTo,
    int part,
    boolean isLast,
    byte[] bytes) {
  enum Kind {
    /** From the task: it starts a session, and wants the content. */
    LOAD,
    /** From the task: entries to put and to remove. */
    CHANGES,
    /** From the task: all entries, in place of those that the store has. */
    REPLACEMENT,
    /** From the store: all entries. */
    CONTENT,
    /** From the store: a completed checkpoint has all up to that sequence. */
    DURABLE
  }

  private static final int HEADER_BYTES = 1 + Long.BYTES + Integer.BYTES + 1;
  private static final int PART_BYTES = Chunks.MAX_BYTES - HEADER_BYTES;

  static StateMessage of(Kind kind, int task, long session, long sequence) {
    return new StateMessage(kind, task, session, sequence, 0, 0, true, new byte[0]);
  }

  static StateMessage parse(BatchRecord record) {
    ByteBuffer in = ByteBuffer.wrap(record.payload());
    return new StateMessage(
        Kind.values()[in.get()],
        record.task(),
        record.handle(),
        in.getLong(),
        record.sender(),
        in.getInt(),
        in.get() != 0,
        Arrays.copyOfRange(record.payload(), HEADER_BYTES, record.payload().length));
  }

  StateMessage answer(Kind answer) {
    return new StateMessage(answer, task, session, sequence, replyTo, 0, true, new byte[0]);
  }

  @SuppressWarnings("EnumOrdinal") // Both ends are of one release.
  BatchRecord toRecord() {
    byte[] payload = new byte[HEADER_BYTES + bytes.length];
    ByteBuffer.wrap(payload)
        .put((byte) kind.ordinal())
        .putLong(sequence)
        .putInt(part)
        .put((byte) (isLast ? 1 : 0))
        .put(bytes);
    return new BatchRecord(0, replyTo, task, session, payload);
  }

  /** Sends this message with the entries, in as many parts as they need. */
  void sendWith(Iterable<StoredEntry> entries, Consumer<BatchRecord> channel) {
    try {
      var out = new DataOutputStream(new Parts(this, channel));
      for (StoredEntry entry : entries) {
        entry.writeTo(out);
      }
      StoredEntry.writeEnd(out);
      out.close(); // Not after a failure, since it sends the last part.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the bytes of a message's parts, and asks for each only when it is reached. */
  static DataInputStream join(Iterator<byte[]> parts) {
    return new DataInputStream(
        new SequenceInputStream(
            Iterators.asEnumeration(Iterators.transform(parts, ByteArrayInputStream::new))));
  }

  private static final class Parts extends OutputStream {
    private final StateMessage head;
    private final Consumer<BatchRecord> channel;
    private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
    private int part;

    Parts(StateMessage head, Consumer<BatchRecord> channel) {
      this.head = head;
      this.channel = channel;
    }

    @Override
    public void write(int one) {
      sendIfFull();
      unsent.write(one);
    }

    @Override
    public void write(byte[] bytes, int start, int length) {
      for (int done = 0; done < length; ) {
        sendIfFull();
        int more = Math.min(length - done, PART_BYTES - unsent.size());
        unsent.write(bytes, start + done, more);
        done += more;
      }
    }

    @Override
    public void close() {
      send(true);
    }

    private void sendIfFull() {
      if (unsent.size() == PART_BYTES) {
        send(false);
      }
    }

    private void send(boolean isLast) {
      channel.accept(
          new StateMessage(
                  head.kind,
                  head.task,
                  head.session,
                  head.sequence,
                  head.replyTo,
                  part++,
                  isLast,
                  unsent.toByteArray())
              .toRecord());
      unsent.reset();
    }
  }
}
