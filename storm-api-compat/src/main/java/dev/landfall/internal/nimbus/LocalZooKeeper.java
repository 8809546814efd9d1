package dev.landfall.internal.nimbus;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.storm.shade.org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.storm.utils.Utils;

/** The ZooKeeper that Trident needs: on a free loopback port, with data that ends with it. */
public final class LocalZooKeeper implements Closeable {
  private static final int TICK_MILLIS = 2000;
  private static final int UNLIMITED_CONNECTIONS = 0;

  static {
    // By default each commit waits for the disk, and a 64 MB log is laid out first.
    System.getProperties().putIfAbsent("zookeeper.forceSync", "no");
    System.getProperties().putIfAbsent("zookeeper.preAllocSize", "1024");
    System.getProperties().putIfAbsent("zookeeper.jmx.log4j.disable", "true");
  }

  private final Path data = Files.createTempDirectory("landfall-zookeeper-");
  private final NIOServerCnxnFactory connections = new NIOServerCnxnFactory();
  private final ZooKeeperServer server;

  public LocalZooKeeper() throws IOException, InterruptedException {
    server = new ZooKeeperServer(data.toFile(), data.toFile(), TICK_MILLIS);
    connections.configure(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), UNLIMITED_CONNECTIONS);
    connections.startup(server);
  }

  public int port() {
    return connections.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    connections.shutdown();
    server.getTxnLogFactory().close();
    Utils.forceDelete(data.toString());
  }
}
