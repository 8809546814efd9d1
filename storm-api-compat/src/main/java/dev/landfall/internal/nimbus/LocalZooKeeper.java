package dev.landfall.internal.nimbus;

import dev.landfall.internal.worker.Folders;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.storm.shade.org.apache.zookeeper.server.DataTree;
import org.apache.storm.shade.org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.storm.shade.org.apache.zookeeper.server.Request;
import org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.storm.shade.org.apache.zookeeper.server.persistence.FileTxnSnapLog;

/**
 * The ZooKeeper that Trident needs, on a free loopback port. Its data ends with it and is kept in
 * memory only, so a full disk cannot stop it.
 */
public final class LocalZooKeeper implements Closeable {
  private static final int TICK_MILLIS = 2000;
  private static final int UNLIMITED_CONNECTIONS = 0;

  static {
    System.getProperties().putIfAbsent("zookeeper.jmx.log4j.disable", "true");
  }

  private final NIOServerCnxnFactory connections = new NIOServerCnxnFactory();
  private final ZooKeeperServer server;

  public LocalZooKeeper() throws IOException, InterruptedException {
    // The server looks for earlier data as it starts, and needs no folder afterwards.
    Path empty = Files.createTempDirectory("landfall-zookeeper-");
    try {
      server = new ZooKeeperServer(new NoStorage(empty.toFile()), TICK_MILLIS, "");
      connections.configure(
          new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), UNLIMITED_CONNECTIONS);
      connections.startup(server);
    } finally {
      Folders.remove(empty);
    }
  }

  public int port() {
    return connections.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    connections.shutdown();
    server.getTxnLogFactory().close();
  }

  /** Writes neither transactions nor snapshots. */
  private static final class NoStorage extends FileTxnSnapLog {
    NoStorage(File folder) throws IOException {
      super(folder, folder);
    }

    /** False tells the server that nothing waits to be flushed. */
    @Override
    public boolean append(Request request) {
      return false;
    }

    @Override
    public File save(DataTree tree, ConcurrentHashMap<Long, Integer> sessions, boolean syncs) {
      return getSnapDir();
    }

    /** The server reads its log again as it shuts down. */
    @Override
    public long fastForwardFromEdits(
        DataTree tree, Map<Long, Integer> sessions, PlayBackListener listener) {
      return tree.lastProcessedZxid;
    }
  }
}
