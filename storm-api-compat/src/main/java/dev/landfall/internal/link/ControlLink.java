package dev.landfall.internal.link;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connection on which a supervisor and one worker process exchange {@link ControlMessage}s.
 * Thread safe.
 */
public final class ControlLink implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(ControlLink.class);

  private final Connection connection;
  private final BlockingQueue<ControlMessage> unsent = new LinkedBlockingQueue<>();
  private final Thread writer;

  public ControlLink(Connection connection, String name) {
    this.connection = connection;
    writer = Daemons.start(name + "-control-out", this::write);
  }

  /** Never blocks, even if the other end is frozen. */
  public void send(ControlMessage message) {
    unsent.add(message);
  }

  /** Writes on the caller's thread, for the last words of a process. */
  public synchronized void sendNow(ControlMessage message) throws IOException {
    connection.sendMessage(message);
  }

  /** Passes on each message until the link ends, and then throws. */
  public void receiveAll(Consumer<ControlMessage> receiver) throws IOException {
    while (true) {
      receiver.accept(connection.readMessage(ControlMessage.class));
    }
  }

  @Override
  public void close() throws IOException {
    writer.interrupt();
    connection.close();
  }

  private void write() {
    try {
      while (true) {
        sendNow(unsent.take());
      }
    } catch (IOException | InterruptedException e) {
      LOG.debug("The control link has ended", e);
      Closing.quietly(connection); // Or the other end would wait for ever.
    }
  }
}
