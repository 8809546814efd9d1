package dev.landfall.beam.internal.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.internal.transport.BatchRecord;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The receiving end of a {@link SocketChannel}. */
final class SocketReceiver implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(SocketReceiver.class);
  private static final int HANDSHAKE_MILLIS = 5000;

  private final ServerSocket server;
  private final byte[] secret;
  private final Consumer<BatchRecord> receiver;
  private final Consumer<Throwable> onFailure;
  private final Set<Socket> connections = ConcurrentHashMap.newKeySet();

  /** For each link, the number of the first frame not yet delivered. */
  private final Map<Long, Long> expected = new HashMap<>();

  SocketReceiver(
      SocketSettings settings, Consumer<BatchRecord> receiver, Consumer<Throwable> onFailure)
      throws IOException {
    this.receiver = receiver;
    this.onFailure = onFailure;
    secret = settings.secret().getBytes(UTF_8);
    server = new ServerSocket(0, 0, InetAddress.getByName(Addresses.resolve(settings.bindHost())));
    SocketChannel.startDaemon("listener", this::accept);
  }

  int port() {
    return server.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    server.close();
    for (Socket connection : connections) {
      connection.close();
    }
  }

  private void accept() {
    try {
      while (true) {
        Socket connection = server.accept();
        connections.add(connection);
        SocketChannel.startDaemon("reader", () -> serve(connection));
      }
    } catch (IOException e) {
      if (!server.isClosed()) {
        onFailure.accept(e);
      }
    }
  }

  private void serve(Socket connection) {
    try (connection) {
      connection.setTcpNoDelay(true);
      connection.setSoTimeout(HANDSHAKE_MILLIS);
      DataInputStream in =
          new DataInputStream(new BufferedInputStream(connection.getInputStream()));
      if (!MessageDigest.isEqual(secret, in.readNBytes(secret.length))) {
        LOG.warn(
            "Refused {}, which does not know this run's secret",
            connection.getRemoteSocketAddress());
        return;
      }
      long link = in.readLong();
      connection.setSoTimeout(0);
      while (!server.isClosed()) {
        for (int frames = in.readInt(); frames > 0; frames--) {
          deliver(link, in.readLong(), BatchRecord.readFrom(in, SocketChannel.MAX_FRAME_BYTES));
        }
        connection.getOutputStream().write(1);
      }
    } catch (IOException e) {
      LOG.debug("A connection has ended; its sender reconnects if it has more", e);
    } catch (RuntimeException e) {
      onFailure.accept(e);
    } finally {
      connections.remove(connection);
    }
  }

  private synchronized void deliver(long link, long number, BatchRecord record) {
    if (number >= expected.getOrDefault(link, 0L)) {
      expected.put(link, number + 1);
      receiver.accept(record);
    }
  }
}
