package dev.landfall.conformance.internal.oracle;

import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.storm.daemon.drpc.DRPC;
import org.apache.storm.daemon.drpc.DRPCThrift;
import org.apache.storm.generated.DistributedRPC;
import org.apache.storm.generated.DistributedRPCInvocations;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.TProcessor;
import org.apache.storm.thrift.server.THsHaServer;
import org.apache.storm.thrift.transport.TNonblockingServerSocket;
import org.apache.storm.utils.Utils;

/**
 * Storm's ZooKeeper and DRPC server, on loopback, until standard input closes. Its argument is the
 * file that gets their settings.
 */
public final class ServicesMain {
  private ServicesMain() {}

  /** Starts both services. The file appears, complete, once they listen. */
  public static void main(String[] args) throws Exception {
    try {
      DRPCThrift drpc =
          new DRPCThrift(new DRPC(new StormMetricsRegistry(), Utils.readStormConfig()));
      String yaml =
          """
          storm.zookeeper.servers: [127.0.0.1]
          storm.zookeeper.port: %d
          drpc.servers: [127.0.0.1]
          drpc.port: %d
          drpc.invocations.port: %d
          """
              .formatted(
                  new LoopbackZooKeeper(Files.createTempDirectory("zookeeper")).port(),
                  serve(new DistributedRPC.Processor<>(drpc)),
                  serve(new DistributedRPCInvocations.Processor<>(drpc)));
      Files.move(Files.writeString(Path.of(args[0] + ".partial"), yaml), Path.of(args[0]));
      System.in.transferTo(OutputStream.nullOutputStream());
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  /** Storm's own server would listen on every interface. */
  private static int serve(TProcessor processor) throws TException {
    var socket =
        new TNonblockingServerSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    new Thread(
            new THsHaServer(new THsHaServer.Args(socket).processor(processor).minWorkerThreads(16))
                ::serve)
        .start();
    return socket.getPort();
  }
}
