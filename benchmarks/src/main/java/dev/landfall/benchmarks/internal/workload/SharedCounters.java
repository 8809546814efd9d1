package dev.landfall.benchmarks.internal.workload;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.stream.IntStream;

/**
 * Numbers in a mapped file, through which the driver and the tasks of any process see each other
 * without a thread or a call. Each cell has one writer.
 */
public final class SharedCounters {
  /** A number that the driver or the spout writes. */
  public enum Cell {
    PHASE(0),
    EMITTED(16),
    ACKED(17),
    HAS_STOPPED(18),
    P50_MICROS(19),
    P99_MICROS(20);

    private final int offset;

    Cell(int index) {
      offset = index * Long.BYTES;
    }
  }

  public static final long WARMING_UP = 0;
  public static final long MEASURING = 1;
  public static final long MEASURED = 2;
  public static final long STOPPING = 3;

  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final int SINKS = 10;
  private static final int FIRST_SINK = 256;

  /** Two cache lines, so that sinks do not slow each other. */
  private static final int SINK_BYTES = 128;

  /** After the count and the checksum. */
  private static final int PID = 2 * Long.BYTES;

  private final ByteBuffer cells;

  public SharedCounters(String file) {
    try (FileChannel channel = FileChannel.open(Path.of(file), CREATE, READ, WRITE)) {
      cells =
          channel
              .map(FileChannel.MapMode.READ_WRITE, 0, sink(SINKS))
              .order(ByteOrder.nativeOrder());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long get(Cell cell) {
    return read(cell.offset);
  }

  public void set(Cell cell, long value) {
    LONGS.setRelease(cells, cell.offset, value);
  }

  public void add(Cell cell, long more) {
    set(cell, get(cell) + more);
  }

  /** Adds to what the sink task of that index has counted. */
  public void count(int index, long tuples, long checksum) {
    int at = sink(index);
    if (cells.getLong(at) == 0) {
      cells.putLong(at + PID, ProcessHandle.current().pid());
    }
    cells.putLong(at + Long.BYTES, cells.getLong(at + Long.BYTES) + checksum);
    LONGS.setRelease(cells, at, cells.getLong(at) + tuples);
  }

  public long counted() {
    return IntStream.range(0, SINKS).mapToLong(index -> read(sink(index))).sum();
  }

  public long checksum() {
    return IntStream.range(0, SINKS).mapToLong(index -> read(sink(index) + Long.BYTES)).sum();
  }

  /** Returns the processes in which a sink has counted. */
  public long[] pids() {
    return IntStream.range(0, SINKS)
        .mapToLong(index -> read(sink(index) + PID))
        .filter(pid -> pid != 0)
        .distinct()
        .toArray();
  }

  private long read(int offset) {
    return (long) LONGS.getAcquire(cells, offset);
  }

  private static int sink(int index) {
    return FIRST_SINK + index * SINK_BYTES;
  }
}
