package dev.landfall.cli.internal.drpc;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.cli.internal.http.BindOption;
import dev.landfall.cli.internal.http.WebServer;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.internal.drpc.DrpcService;
import dev.landfall.internal.link.Daemons;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.DistributedRPC;
import org.apache.storm.generated.DistributedRPCInvocations;
import org.apache.storm.security.auth.SimpleTransportPlugin;
import org.apache.storm.security.auth.ThriftConnectionType;
import org.apache.storm.thrift.TProcessor;
import org.apache.storm.thrift.protocol.TBinaryProtocol;
import org.apache.storm.thrift.server.THsHaServer;
import org.apache.storm.thrift.transport.TNonblockingServerSocket;
import org.apache.storm.thrift.transport.TTransportException;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * A {@link DrpcService} behind Storm's three ports: Thrift for clients, Thrift for topologies, and
 * HTTP.
 */
final class DrpcServer implements AutoCloseable {
  private static final String HTTP_PORT = "drpc.http.port";

  /** For the requests that only get told that the queue is full. */
  private static final int SPARE_THREADS = 8;

  private static final int WAITING_CALLS = 1024;

  /** How long the clients of open requests get to be told of a shutdown. */
  private static final Duration LAST_WORDS = Duration.ofMillis(300);

  private final Map<String, Object> conf;
  private final BindOption bind;
  private final DrpcService service;
  private final int maxBytes;
  private final List<String> addresses = new ArrayList<>();
  private final CountDownLatch failure = new CountDownLatch(1);

  DrpcServer(Map<String, Object> conf, BindOption bind) {
    this.conf = conf;
    this.bind = bind;
    requireNoSecurity();
    maxBytes = number(Config.DRPC_MAX_BUFFER_SIZE);
    // Storm has as many open: one for each thread, and its queue. Here all of them have a thread,
    // and so time out alike.
    int maxRequests = number(Config.DRPC_WORKER_THREADS) + number(Config.DRPC_QUEUE_SIZE);
    service = new DrpcService(conf, maxRequests);
    serveThrift(
        Config.DRPC_INVOCATIONS_PORT,
        new DistributedRPCInvocations.Processor<>(service),
        number(Config.DRPC_INVOCATIONS_THREADS));
    if (isOn(Config.DRPC_PORT)) {
      serveThrift(
          Config.DRPC_PORT, new DistributedRPC.Processor<>(service), maxRequests + SPARE_THREADS);
    }
    if (isOn(HTTP_PORT)) {
      InetSocketAddress address = bind.at(number(HTTP_PORT));
      try {
        note(
            HTTP_PORT,
            address,
            new WebServer(address, maxRequests + SPARE_THREADS, new DrpcOverHttp(service, maxBytes))
                .address()
                .getPort());
      } catch (IOException e) {
        throw BindOption.cannotListen(address, e, HTTP_PORT);
      }
    }
  }

  String addresses() {
    return String.join(", ", addresses);
  }

  void awaitFailure() throws InterruptedException {
    failure.await();
  }

  /** Fails the open requests. The ports close with the process. */
  @Override
  public void close() {
    service.close();
    Utils.sleep(LAST_WORDS.toMillis());
  }

  /** To serve without them would open the functions to everyone. */
  private void requireNoSecurity() {
    List<String> asked = new ArrayList<>();
    Stream.of("drpc.authorizer", "drpc.http.filter")
        .filter(key -> conf.get(key) != null)
        .forEach(asked::add);
    if (ObjectReader.getInt(conf.get("drpc.https.port"), -1) > 0) {
      asked.add("drpc.https.port");
    }
    Stream.of(ThriftConnectionType.DRPC, ThriftConnectionType.DRPC_INVOCATIONS)
        .map(port -> port.getTransportPlugin(conf))
        .filter(plugin -> !plugin.endsWith("." + SimpleTransportPlugin.class.getSimpleName()))
        .distinct()
        .forEach(plugin -> asked.add("the Thrift transport " + plugin));
    if (!asked.isEmpty()) {
      throw CommandException.usage(
          "This DRPC server has no logins and no TLS, but the settings ask for %s. Take that out, and guard the ports with a proxy or a firewall."
              .formatted(String.join(" and ", asked)));
    }
  }

  private void serveThrift(String portKey, TProcessor processor, int threads) {
    InetSocketAddress address = bind.at(number(portKey));
    TNonblockingServerSocket socket;
    try {
      socket = new TNonblockingServerSocket(address, 0, maxBytes);
    } catch (TTransportException e) {
      throw BindOption.cannotListen(address, e, portKey);
    }
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads, threads, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(WAITING_CALLS));
    pool.allowCoreThreadTimeOut(true);
    THsHaServer.Args settings =
        new THsHaServer.Args(socket)
            .processor(processor)
            .executorService(pool)
            .protocolFactory(new TBinaryProtocol.Factory(false, true, maxBytes, -1));
    // This limit is on all open requests together.
    settings.maxReadBufferBytes = (long) maxBytes * threads;
    Daemons.start(
        portKey,
        () -> {
          try {
            new THsHaServer(settings).serve();
          } finally {
            failure.countDown();
          }
        });
    note(portKey, address, socket.getPort());
  }

  private void note(String portKey, InetSocketAddress address, int port) {
    addresses.add("%s:%d (%s)".formatted(address.getHostString(), port, portKey));
  }

  private boolean isOn(String portKey) {
    return ObjectReader.getInt(conf.get(portKey), -1) >= 0;
  }

  private int number(String key) {
    return ObjectReader.getInt(
        requireNonNullElse(conf.get(key), Utils.readDefaultConfig().get(key)));
  }
}
