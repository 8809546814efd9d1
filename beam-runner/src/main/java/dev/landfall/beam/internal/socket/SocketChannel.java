package dev.landfall.beam.internal.socket;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.transport.BatchRecord;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Carries batch records to executors in other JVMs over TCP: in order, and once even across a
 * reconnect.
 *
 * <p>A connection opens with the run's secret and the id of the sender's link. Then come rounds: a
 * count, and that many frames of sequence number and batch record. The receiver confirms each round
 * with one byte; the sender repeats a round that was not confirmed, and the receiver skips what it
 * has seen. Nothing is encrypted.
 */
public final class SocketChannel implements Closeable {
  static final int MAX_FRAME_BYTES = 64 * 1024 * 1024;

  private final SocketSettings settings;
  private final Consumer<Throwable> onFailure;
  private final Rendezvous rendezvous;
  private final SocketReceiver listener;
  private final String advertisedHost;
  private final Map<Integer, SocketSender> links = new ConcurrentHashMap<>();

  /**
   * Starts to listen. {@code receiver} is called from the channel's threads, and must not block.
   */
  public SocketChannel(
      SocketSettings settings, Consumer<BatchRecord> receiver, Consumer<Throwable> onFailure) {
    this.settings = settings;
    this.onFailure = onFailure;
    rendezvous = new Rendezvous(Path.of(requireNonNull(settings.rendezvous())));
    try {
      advertisedHost = Addresses.resolve(settings.advertisedHost());
      listener = new SocketReceiver(settings, receiver, onFailure);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot listen on "
              + settings.bindHost()
              + ". Set "
              + SocketSettings.BIND
              + " to an address or subnet of every machine.",
          e);
    }
  }

  /** Tells the other JVMs that the executor is here. */
  public void announce(int executor) {
    try {
      rendezvous.publish(executor, advertisedHost, listener.port());
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot write to "
              + settings.rendezvous()
              + ". Set "
              + SocketSettings.RENDEZVOUS
              + " to a writable folder.",
          e);
    }
  }

  /** Queues a batch record, and never blocks. */
  public void send(int executor, BatchRecord record) {
    if (record.payload().length > MAX_FRAME_BYTES) {
      onFailure.accept(
          new IllegalArgumentException(
              "A batch of %,d bytes on a cycle's back edge is over the limit of %,d. Send smaller tuples there."
                  .formatted(record.payload().length, MAX_FRAME_BYTES)));
    } else {
      links
          .computeIfAbsent(
              executor, id -> new SocketSender(id, settings.secret(), rendezvous, onFailure))
          .add(record);
    }
  }

  /** Whether much waits for one of the connections. */
  public boolean isFull() {
    return links.values().stream().anyMatch(SocketSender::isFull);
  }

  @Override
  public void close() throws IOException {
    for (SocketSender link : links.values()) {
      link.close();
    }
    listener.close();
    rendezvous.withdraw();
  }

  static Thread startDaemon(String name, Runnable work) {
    Thread thread = new Thread(work, "landfall-back-channel-" + name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
