package dev.landfall.localcluster.internal;

import dev.landfall.internal.nimbus.Unsupported;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.security.auth.SimpleTransportPlugin;
import org.apache.storm.security.auth.ThriftConnectionType;
import org.apache.storm.thrift.server.THsHaServer;
import org.apache.storm.thrift.transport.TNonblockingServerSocket;
import org.apache.storm.thrift.transport.TTransportException;

/**
 * Serves a local cluster's Nimbus to Thrift clients. Storm's own server would listen on every
 * interface, and whoever can submit a topology can run code in this JVM.
 */
public final class NimbusServer implements AutoCloseable {
  private final THsHaServer server;
  private final int port;
  private final Thread thread;

  private NimbusServer(THsHaServer server, int port) {
    this.server = server;
    this.port = port;
    thread = new Thread(server::serve, "landfall-nimbus-server");
    thread.setDaemon(true);
  }

  /** Listens on loopback, at the conf's {@code nimbus.thrift.port}; 0 takes a free port. */
  public static NimbusServer start(Nimbus.Iface nimbus, Map<String, Object> conf)
      throws TTransportException {
    ThriftConnectionType type = ThriftConnectionType.NIMBUS;
    String transport = type.getTransportPlugin(conf);
    if (!transport.equals(SimpleTransportPlugin.class.getName())) {
      throw new Unsupported(
          "withNimbusDaemon with " + transport,
          "The Thrift server authenticates nobody. Use the default transport.");
    }
    var socket =
        new TNonblockingServerSocket(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), type.getPort(conf)));
    var args = new THsHaServer.Args(socket).processor(new Nimbus.Processor<>(nimbus));
    args.maxReadBufferBytes = type.getMaxBufferSize(conf);
    NimbusServer started = new NimbusServer(new THsHaServer(args), socket.getPort());
    started.thread.start();
    return started;
  }

  public int port() {
    return port;
  }

  /** Returns once the port is free. */
  @Override
  public void close() throws InterruptedException {
    // Thrift ignores a stop that comes before its own threads have started.
    while (thread.isAlive()) {
      server.stop();
      thread.join(100);
    }
  }
}
