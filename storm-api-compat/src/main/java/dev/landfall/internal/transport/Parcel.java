package dev.landfall.internal.transport;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A batch as an engine sees it: an address and opaque content. Immutable.
 *
 * @param edge the index of the edge that it travels on, or {@link #ACKS}
 * @param sender the id of the sending executor
 * @param task the receiving task, or {@link #EVERY_TASK} on a broadcast edge
 * @param handle names the batch for receivers that share its values by reference
 * @param payload the encoded batch; empty when all receivers use the handle
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing compares parcels, and a copy would be costly.
public record Parcel(int edge, int sender, int task, long handle, byte[] payload) {
  public static final int ACKS = -1;
  public static final int EVERY_TASK = 0;

  public void writeTo(DataOutput out) throws IOException {
    out.writeInt(edge);
    out.writeInt(sender);
    out.writeInt(task);
    out.writeLong(handle);
    out.writeInt(payload.length);
    out.write(payload);
  }

  public static Parcel readFrom(DataInput in) throws IOException {
    Parcel parcel =
        new Parcel(in.readInt(), in.readInt(), in.readInt(), in.readLong(), new byte[in.readInt()]);
    in.readFully(parcel.payload);
    return parcel;
  }
}
