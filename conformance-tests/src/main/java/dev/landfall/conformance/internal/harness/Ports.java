package dev.landfall.conformance.internal.harness;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Ports for servers that bind them only seconds later. They lie below those that the system gives
 * out, one of which any other process could get in the meantime.
 */
public final class Ports {
  private static final int FIRST = 20_000;
  private static final int COUNT = 12_000;

  private static int next = ThreadLocalRandom.current().nextInt(COUNT);

  private Ports() {}

  /** Returns a port that is free on loopback, and that no recent call has returned. */
  public static synchronized int free() throws IOException {
    for (int tried = 1; ; tried++) {
      try (var socket =
          new ServerSocket(FIRST + next++ % COUNT, 0, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException taken) {
        if (tried == COUNT) {
          throw taken;
        }
      }
    }
  }
}
