package dev.landfall.internal.transport;

import dev.landfall.internal.plan.Plan;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * A batch as an engine sees it: an address and opaque content. Nothing changes it, but whoever
 * gives a chunk to a link or to an engine's network must not keep it: {@link ChunkArrays} may then
 * use its array again.
 *
 * @param edge the index of the edge that it travels on, or {@link #ACKS}
 * @param sender the id of the sending executor
 * @param task the receiving task, or {@link #EVERY_TASK} on a broadcast edge
 * @param handle names the batch for receivers that share its values by reference
 * @param payload the encoded batch; empty when all receivers use the handle
 * @param bytesBefore how much of the payload has come in earlier {@link Chunks}
 * @param bytesToCome how much of the payload follows in later {@link Chunks}
 */
@SuppressWarnings(
    "ArrayRecordComponent") // Nothing compares batch records, and a copy would be costly.
public record BatchRecord(
    int edge, int sender, int task, long handle, byte[] payload, int bytesBefore, int bytesToCome) {
  public static final int ACKS = -1;
  public static final int EVERY_TASK = 0;

  /** What {@link #writeTo} writes beside the payload. */
  public static final int HEADER_BYTES = 6 * Integer.BYTES + Long.BYTES;

  public BatchRecord(int edge, int sender, int task, long handle, byte[] payload) {
    this(edge, sender, task, handle, payload, 0, 0);
  }

  public List<Integer> receivers(Plan plan) {
    return task == EVERY_TASK ? plan.component(plan.edges().get(edge).to()).tasks() : List.of(task);
  }

  public void writeTo(DataOutput out) throws IOException {
    writePart(out, 0, payload.length);
  }

  /** Writes the chunk that has that part of the payload, without a copy of it. */
  public void writePart(DataOutput out, int start, int length) throws IOException {
    out.writeInt(edge);
    out.writeInt(sender);
    out.writeInt(task);
    out.writeLong(handle);
    out.writeInt(length);
    out.write(payload, start, length);
    out.writeInt(bytesBefore + start);
    out.writeInt(bytesToCome + payload.length - start - length);
  }

  public static BatchRecord readFrom(DataInput in) throws IOException {
    return readFrom(in, Integer.MAX_VALUE);
  }

  /** Refuses a payload of more than {@code maxBytes} before it reads or allocates any of it. */
  public static BatchRecord readFrom(DataInput in, int maxBytes) throws IOException {
    int edge = in.readInt();
    int sender = in.readInt();
    int task = in.readInt();
    long handle = in.readLong();
    int length = in.readInt();
    if (length < 0 || length > maxBytes) {
      throw new IOException(
          "A batch record claims " + length + " bytes, but the limit is " + maxBytes);
    }
    byte[] payload = ChunkArrays.take(length);
    in.readFully(payload);
    return new BatchRecord(edge, sender, task, handle, payload, in.readInt(), in.readInt());
  }
}
