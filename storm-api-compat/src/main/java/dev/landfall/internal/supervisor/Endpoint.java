package dev.landfall.internal.supervisor;

import dev.landfall.internal.link.Connection;
import dev.landfall.internal.link.Daemons;
import dev.landfall.internal.link.LinkId;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One subtask's end of a link. It outlasts the worker's processes: the supervisor pairs it with a
 * worker, and points it at each of that worker's processes in turn. Each connection has a thread,
 * so that the subtask never waits inside a socket. Thread safe.
 */
public abstract sealed class Endpoint implements AutoCloseable
    permits InputEndpoint, OutputEndpoint {
  final LinkId id;
  final int subtask;
  final RecordQueue queue = new RecordQueue();

  private final Thread owner = Thread.currentThread();
  private final Runnable onChange;
  private @Nullable WorkerProcess target;
  private @Nullable Thread carrier;
  private volatile @Nullable Thread connected;
  private volatile boolean isClosed;

  Endpoint(LinkId id, int subtask, Runnable onChange) {
    this.id = id;
    this.subtask = subtask;
    this.onChange = onChange;
  }

  /**
   * Moves batch records between the connection to {@code worker} and the queue, until it throws.
   */
  abstract void carry(Connection connection, int worker) throws IOException, InterruptedException;

  /** Runs {@code change} unless another connection has taken the place of the caller's. */
  final synchronized void ifCurrent(Runnable change) {
    if (Thread.currentThread().equals(carrier)) {
      change.run();
    }
  }

  @Override
  public final void close() {
    isClosed = true;
    onChange.run();
  }

  /** Beam may drop a function without closing it, but the subtask's thread always ends. */
  final boolean isClosed() {
    return isClosed || !owner.isAlive();
  }

  final synchronized boolean isConnected() {
    return carrier != null && carrier.equals(connected);
  }

  /** Ends the present connection unless it leads to {@code process}, and makes one that does. */
  final synchronized void pointAt(@Nullable WorkerProcess process, int worker) {
    if (Objects.equals(process, target)) {
      return;
    }
    target = process;
    Thread earlier = carrier;
    if (earlier != null) {
      earlier.interrupt();
    }
    carrier =
        process == null
            ? null
            : Daemons.start(
                (id.isInput() ? "into-" : "out-of-") + id.component(),
                () -> connect(process, worker));
  }

  private void connect(WorkerProcess process, int worker) {
    try (Connection connection = process.connect()) {
      connection.sendMessage(id);
      var unused = connection.readMessage(LinkId.class);
      ifCurrent(() -> connected = Thread.currentThread());
      onChange.run();
      carry(connection, worker);
    } catch (InterruptedException | ClosedByInterruptException pointedElsewhere) {
      // The supervisor has ended this connection.
    } catch (IOException e) {
      if (!Thread.currentThread().isInterrupted()) {
        process.onBrokenLink(e);
      }
    } catch (InternalError faultInMappedMemory) {
      process.onBrokenLink(new IOException(faultInMappedMemory));
    }
  }
}
