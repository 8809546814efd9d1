package dev.landfall.internal.supervisor;

import dev.landfall.internal.worker.WorkerAddress;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;

/**
 * A port number that no other worker on this machine has. Topologies derive their own ports from
 * it, such as one for JMX.
 *
 * <p>It is reserved by a UDP socket on loopback, which is never read. That keeps it from other
 * TaskManagers, but leaves the TCP port to a Storm worker on the same machine.
 */
final class WorkerPort implements Closeable {
  private static final int END = 10_000;

  private final int number;
  private final DatagramChannel reservation;

  private WorkerPort(int number, DatagramChannel reservation) {
    this.number = number;
    this.reservation = reservation;
  }

  /** Takes the lowest number that is free, and on which no Storm worker listens either. */
  static WorkerPort reserve() throws IOException {
    for (int number = WorkerAddress.FIRST_PORT; number < END; number++) {
      InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), number);
      DatagramChannel reservation = DatagramChannel.open();
      try (SocketChannel probe = SocketChannel.open()) {
        reservation.bind(address);
        probe.bind(address);
        return new WorkerPort(number, reservation);
      } catch (BindException taken) {
        reservation.close();
      }
    }
    throw new BindException(
        "No port from " + WorkerAddress.FIRST_PORT + " to " + END + " is free on loopback");
  }

  int number() {
    return number;
  }

  @Override
  public void close() throws IOException {
    reservation.close();
  }
}
