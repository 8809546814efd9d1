package dev.landfall.beam.internal.station;

import dev.landfall.beam.internal.socket.SocketChannel;
import dev.landfall.beam.internal.socket.SocketSettings;
import dev.landfall.internal.executor.Host;
import dev.landfall.internal.executor.Hosts;
import dev.landfall.internal.seam.Seam;
import dev.landfall.internal.transport.BackChannel;
import dev.landfall.internal.transport.Parcel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run's ports and back channel in this JVM. Thread safe. */
public final class Station implements AutoCloseable {
  private record Link(int sender, int task) {}

  private final Host host;
  private final @Nullable SocketChannel sockets;
  private final BackChannel backChannel;
  private final Map<Integer, Port> ports = new ConcurrentHashMap<>();
  private final Map<Link, Sequencer> sequencers = new ConcurrentHashMap<>();

  Station(Host host, SocketSettings settings) {
    this.host = host;
    Consumer<Parcel> queue = parcel -> host.exchange().deliver(parcel, parcel.task());
    if (!settings.isNeeded()) {
      sockets = null;
      backChannel = queue::accept;
      return;
    }
    SocketChannel opened =
        new SocketChannel(
            settings,
            queue,
            failure -> host.supervision().fail("The back channel between JVMs failed", failure));
    host.afterShutDown(opened);
    sockets = opened;
    backChannel =
        new BackChannel() {
          /** The first parcel for a task settles the way there, so that none overtakes another. */
          private final Map<Integer, Boolean> isHere = new ConcurrentHashMap<>();

          @Override
          public void send(Parcel parcel) {
            if (isHere.computeIfAbsent(parcel.task(), host.exchange()::holds)) {
              queue.accept(parcel);
            } else {
              opened.send(host.plan().executorOf(parcel.task()).id(), parcel);
            }
          }

          @Override
          public boolean isFull() {
            return opened.isFull();
          }
        };
  }

  /** Returns an executor's port, and starts the executor at the first call. */
  public Port port(int executor) {
    return ports.computeIfAbsent(
        executor,
        id -> {
          if (sockets != null) {
            sockets.announce(id);
          }
          Seam seam = new Seam(host.plan());
          return new Port(
              this,
              host.executor(host.plan().executors().get(id), backChannel, seam.asExecutorData()),
              seam);
        });
  }

  public Port portOf(int task) {
    return port(host.plan().executorOf(task).id());
  }

  public boolean isShutDown() {
    return host.isShutDown();
  }

  /**
   * A launch in this JVM reports a failure itself. Otherwise the runner must see it, to restart.
   */
  public void throwIfFailed() {
    if (!host.supervision().isLaunchedHere()) {
      host.supervision().throwIfFailed();
    }
  }

  /** Call it when the pipeline has ended: a batch that still waits proves that one was lost. */
  public void checkNothingIsHeldBack() {
    sequencers.forEach(
        (link, sequencer) -> {
          if (sequencer.heldBack() > 0) {
            throw new IllegalStateException(
                "The runner lost batch %d from \"%s\" to task %d, so %d later ones were held back and never executed."
                    .formatted(
                        sequencer.next(),
                        host.plan().executors().get(link.sender()).component(),
                        link.task(),
                        sequencer.heldBack()));
          }
        });
  }

  /** Gives up one caller's hold. */
  @Override
  public void close() {
    Hosts.release(host);
  }

  int portCount() {
    return ports.size();
  }

  Host host() {
    return host;
  }

  Sequencer sequencer(int sender, int task) {
    return sequencers.computeIfAbsent(new Link(sender, task), link -> new Sequencer());
  }

  /** Whether all its receivers have got the envelope. Known only in an embedded run. */
  boolean hasArrived(Envelope envelope) {
    Parcel parcel = envelope.parcel();
    return parcel.receivers(host.plan()).stream()
        .allMatch(task -> sequencer(parcel.sender(), task).has(envelope.number()));
  }
}
