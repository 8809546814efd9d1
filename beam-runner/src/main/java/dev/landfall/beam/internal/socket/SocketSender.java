package dev.landfall.beam.internal.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.internal.transport.BatchRecord;
import dev.landfall.internal.transport.FeedbackQueue;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** The sending end of a {@link SocketChannel}, towards one executor. */
final class SocketSender implements Closeable {
  private static final Duration GIVE_UP = Duration.ofMinutes(1);
  private static final int SOCKET_MILLIS = 10_000;
  private static final long RETRY_MILLIS = 50;

  private final long id = ThreadLocalRandom.current().nextLong();
  private final int executor;
  private final String secret;
  private final Rendezvous rendezvous;
  private final FeedbackQueue queue = new FeedbackQueue();
  private final Thread thread;
  private volatile Socket socket = new Socket();
  private volatile boolean isClosed;
  private long confirmed;

  SocketSender(int executor, String secret, Rendezvous rendezvous, Consumer<Throwable> onFailure) {
    this.executor = executor;
    this.secret = secret;
    this.rendezvous = rendezvous;
    thread =
        SocketChannel.startDaemon(
            "to-" + executor,
            () -> {
              try {
                run();
              } catch (IOException | InterruptedException | RuntimeException e) {
                if (!isClosed) {
                  onFailure.accept(e);
                }
              }
            });
  }

  void add(BatchRecord record) {
    queue.add(record);
  }

  boolean isFull() {
    return queue.isFull();
  }

  @Override
  public void close() throws IOException {
    isClosed = true;
    thread.interrupt();
    socket.close();
  }

  private void run() throws IOException, InterruptedException {
    try {
      while (!isClosed) {
        List<BatchRecord> round = new ArrayList<>(List.of(queue.take()));
        queue.drainTo(round::add);
        sendUntilConfirmed(round);
        confirmed += round.size();
      }
    } finally {
      socket.close();
    }
  }

  private void sendUntilConfirmed(List<BatchRecord> round)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + GIVE_UP.toNanos();
    while (true) {
      try {
        send(round);
        return;
      } catch (IOException e) {
        socket.close();
        socket = new Socket();
        if (System.nanoTime() - deadline > 0) {
          throw new IOException(
              "Executor %d could not be reached for a minute. Check %s, %s and %s."
                  .formatted(
                      executor,
                      SocketSettings.BIND,
                      SocketSettings.ADVERTISE,
                      SocketSettings.RENDEZVOUS),
              e);
        }
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }

  private void send(List<BatchRecord> round) throws IOException {
    boolean isNew = !socket.isConnected();
    if (isNew) {
      // The executor may have moved, so each connection looks it up again.
      socket.connect(rendezvous.find(executor), SOCKET_MILLIS);
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(SOCKET_MILLIS);
    }
    DataOutputStream out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    if (isNew) {
      out.write(secret.getBytes(UTF_8));
      out.writeLong(id);
    }
    out.writeInt(round.size());
    long number = confirmed;
    for (BatchRecord record : round) {
      out.writeLong(number++);
      record.writeTo(out);
    }
    out.flush();
    if (socket.getInputStream().read() < 0) {
      throw new EOFException("The receiver closed the connection");
    }
  }
}
