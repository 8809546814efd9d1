package dev.landfall.internal.link;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.storm.utils.Utils;

/**
 * A connected socket as two streams. One thread may read while another writes, which the streams of
 * Java 17's {@code Channels} do not allow. An interrupt of either thread closes the socket.
 */
public final class Connection implements Closeable {
  /** The JDK copies each call's bytes through direct memory, of which a TaskManager has little. */
  private static final int BUFFER_BYTES = 64 * 1024;

  private static final int MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

  private static final int BACKLOG = 4096;

  private final SocketChannel socket;

  private final DataInputStream in =
      new DataInputStream(new BufferedInputStream(new Reads(), BUFFER_BYTES));
  private final DataOutputStream out =
      new DataOutputStream(new BufferedOutputStream(new Writes(), BUFFER_BYTES));

  public Connection(SocketChannel socket) {
    this.socket = socket;
  }

  public static Connection to(Path address) throws IOException {
    return new Connection(SocketChannel.open(UnixDomainSocketAddress.of(address)));
  }

  /** Listens at an address, which only its folder's permissions guard. */
  public static ServerSocketChannel listen(Path address) throws IOException {
    Files.deleteIfExists(address);
    ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      return server.bind(UnixDomainSocketAddress.of(address), BACKLOG);
    } catch (IOException e) {
      server.close();
      throw e;
    }
  }

  DataInputStream in() {
    return in;
  }

  DataOutputStream out() {
    return out;
  }

  /** Returns the folder of the address, whichever end has listened at it. */
  Path folder() throws IOException {
    Path own = ((UnixDomainSocketAddress) socket.getLocalAddress()).getPath();
    Path other = ((UnixDomainSocketAddress) socket.getRemoteAddress()).getPath();
    return requireNonNull((own.getParent() != null ? own : other).getParent());
  }

  /** Never waits, and an interrupt does not close the socket. No thread may read meanwhile. */
  void writeWhatFits(ByteBuffer bytes) throws IOException {
    socket.configureBlocking(false);
    socket.write(bytes);
  }

  /** Also makes the socket wait again for later calls, after {@link #writeWhatFits}. */
  void writeAll(ByteBuffer bytes) throws IOException {
    socket.configureBlocking(true);
    while (bytes.hasRemaining()) {
      socket.write(bytes);
    }
  }

  boolean isOpen() {
    return socket.isOpen();
  }

  public <T extends Serializable> T readMessage(Class<T> type) throws IOException {
    int length = in.readInt();
    requireWithinLimit(length);
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return Utils.javaDeserialize(bytes, type);
  }

  public void sendMessage(Serializable message) throws IOException {
    byte[] bytes = Utils.javaSerialize(message);
    requireWithinLimit(bytes.length);
    out.writeInt(bytes.length);
    out.write(bytes);
    out.flush();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private static void requireWithinLimit(int length) throws IOException {
    if (length < 0 || length > MAX_MESSAGE_BYTES) {
      throw new IOException(
          "A message claims " + length + " bytes, but the limit is " + MAX_MESSAGE_BYTES);
    }
  }

  private final class Reads extends InputStream {
    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int start, int length) throws IOException {
      return socket.read(ByteBuffer.wrap(bytes, start, Math.min(length, BUFFER_BYTES)));
    }
  }

  private final class Writes extends OutputStream {
    @Override
    public void write(int one) throws IOException {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
      for (int done = 0; done < length; ) {
        done +=
            socket.write(
                ByteBuffer.wrap(bytes, start + done, Math.min(length - done, BUFFER_BYTES)));
      }
    }
  }
}
