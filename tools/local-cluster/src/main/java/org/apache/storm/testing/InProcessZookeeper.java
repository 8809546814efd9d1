package org.apache.storm.testing;

import dev.landfall.internal.nimbus.LocalZooKeeper;
import org.jspecify.annotations.NullMarked;

/** A ZooKeeper on a free loopback port, with data that ends with it. */
@NullMarked
public class InProcessZookeeper implements AutoCloseable {
  private final LocalZooKeeper server;

  /** Starts it. */
  public InProcessZookeeper() throws Exception {
    server = new LocalZooKeeper();
  }

  /** Returns the port for clients. */
  public long getPort() {
    return server.port();
  }

  @Override
  public void close() throws Exception {
    server.close();
  }
}
