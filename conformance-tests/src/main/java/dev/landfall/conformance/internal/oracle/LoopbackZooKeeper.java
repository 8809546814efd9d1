package dev.landfall.conformance.internal.oracle;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.apache.storm.shade.org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServer;

/** A ZooKeeper on a free port. Storm's own in-process one would listen on every interface. */
public final class LoopbackZooKeeper implements AutoCloseable {
  private final NIOServerCnxnFactory connections = new NIOServerCnxnFactory();

  /** Starts it, with its data in that folder. */
  public LoopbackZooKeeper(Path data) throws IOException, InterruptedException {
    System.setProperty("zookeeper.forceSync", "no");
    System.setProperty("zookeeper.preAllocSize", "1024");
    connections.configure(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    connections.startup(new ZooKeeperServer(data.toFile(), data.toFile(), 2000));
  }

  /** Returns the port for clients. */
  public long port() {
    return connections.getLocalPort();
  }

  @Override
  public void close() {
    connections.shutdown();
  }
}
