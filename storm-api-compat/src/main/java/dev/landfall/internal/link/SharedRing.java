package dev.landfall.internal.link;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * One end of a ring buffer in a file that both processes of a link have mapped. Bytes cross it with
 * two copies and no system call. It never waits: the writer asks whether it {@link #hasRoomFor}
 * them, and tells the reader over the socket that they are there.
 *
 * <p>Not thread safe. Any use after {@link #close} would crash the JVM.
 */
final class SharedRing implements AutoCloseable {
  static final int CAPACITY = 2 * 1024 * 1024;

  /** The file ends with how many bytes the reader has finished with. */
  private static final int FILE_BYTES = CAPACITY + Long.BYTES;

  private static final VarHandle RELEASED =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final Path file;
  private final ByteBuffer memory;
  private final DataInput in = new DataInputStream(new Reads());
  private final DataOutput out = new DataOutputStream(new Writes());

  /** How many bytes this end has written, or read. */
  private long position;

  private SharedRing(Path file) throws IOException {
    this.file = file;
    try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
      memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, FILE_BYTES);
    }
  }

  /** Returns the writer's end of a new ring. */
  static SharedRing createIn(Path folder) throws IOException {
    Path file = Files.createTempFile(folder, "ring-", "");
    try {
      // So that a disk that is full now shows here, and not as a fault in the mapped memory.
      return new SharedRing(Files.write(file, new byte[FILE_BYTES]));
    } catch (IOException e) {
      Files.deleteIfExists(file);
      throw e;
    }
  }

  /** Returns the reader's end. The file then needs no name, and goes with its last process. */
  static SharedRing open(Path file) throws IOException {
    SharedRing ring = new SharedRing(file);
    Files.deleteIfExists(file);
    return ring;
  }

  String fileName() {
    return file.getFileName().toString();
  }

  boolean hasRoomFor(int bytes) {
    return position + bytes - (long) RELEASED.getAcquire(memory, CAPACITY) <= CAPACITY;
  }

  DataOutput out() {
    return out;
  }

  DataInput in() {
    return in;
  }

  /** Gives the writer the room of all that has been read. */
  void release() {
    RELEASED.setRelease(memory, CAPACITY, position);
  }

  /** Unmaps the file, which Java 17 would else do only when the collector gets to the buffer. */
  @Override
  public void close() throws IOException {
    try {
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      Field instance = unsafe.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      unsafe.getMethod("invokeCleaner", ByteBuffer.class).invoke(instance.get(null), memory);
    } catch (ReflectiveOperationException e) {
      throw new IOException("Cannot unmap " + file, e);
    } finally {
      Files.deleteIfExists(file);
    }
  }

  /** Passes over bytes that do not go round the end, and returns the index of the first. */
  private int advance(int bytes) {
    int index = (int) (position % CAPACITY);
    position += bytes;
    return index;
  }

  private int untilEnd() {
    return CAPACITY - (int) (position % CAPACITY);
  }

  private final class Reads extends InputStream {
    @Override
    public int read() {
      return Byte.toUnsignedInt(memory.get(advance(1)));
    }

    @Override
    public int read(byte[] bytes, int start, int length) {
      int part = Math.min(length, untilEnd());
      memory.get(advance(part), bytes, start, part);
      return part;
    }
  }

  private final class Writes extends OutputStream {
    @Override
    public void write(int one) {
      memory.put(advance(1), (byte) one);
    }

    @Override
    public void write(byte[] bytes, int start, int length) {
      int part = Math.min(length, untilEnd());
      memory.put(advance(part), bytes, start, part);
      memory.put(advance(length - part), bytes, start + part, length - part);
    }
  }
}
