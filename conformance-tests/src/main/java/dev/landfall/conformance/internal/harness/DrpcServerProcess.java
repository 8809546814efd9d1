package dev.landfall.conformance.internal.harness;

import dev.landfall.conformance.Engine;
import dev.landfall.conformance.internal.engines.Engines;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.storm.Config;
import org.apache.storm.drpc.DRPCInvocationsClient;
import org.apache.storm.generated.DRPCExecutionException;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** An engine's DRPC server on loopback, and Storm's own clients for its two Thrift ports. */
public final class DrpcServerProcess implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final String TIMEOUT = "drpc.request.timeout.secs";

  private final Map<String, Object> conf = Utils.readDefaultConfig();
  private final Runnable end;

  DrpcServerProcess(Engine engine, Path jar, Path directory, int timeoutSecs) throws IOException {
    Path yaml = directory.resolve("storm.yaml");
    Optional<ProcessBuilder> own = Engines.drpcServer(engine, yaml);
    if (own.isEmpty()) {
      StormServices storms = new StormServices(jar, directory, TIMEOUT + "=" + timeoutSecs);
      Files.writeString(yaml, storms.yaml());
      end = storms::close;
    } else {
      Files.writeString(yaml, portsAsYaml() + TIMEOUT + ": " + timeoutSecs);
      Path log = directory.resolve("drpc.log");
      Process process = own.get().redirectErrorStream(true).redirectOutput(log.toFile()).start();
      end = () -> process.destroyForcibly().onExit().join();
      Waiting.until(
          () -> !process.isAlive() || hasListened(log), () -> "the DRPC server in " + directory);
      if (!process.isAlive()) {
        throw new IOException("The DRPC server has ended: " + Files.readString(log));
      }
    }
    conf.putAll(Utils.findAndReadConfigFile(yaml.toString()));
  }

  /**
   * Sends a request as an application does, and gives its result, or else the type and the message
   * of its failure.
   */
  public Future<String> ask(String function, String arguments) {
    FutureTask<String> answer =
        new FutureTask<>(
            () -> {
              try (DRPCClient client =
                  new DRPCClient(conf, HOST, ObjectReader.getInt(conf.get(Config.DRPC_PORT)))) {
                return client.execute(function, arguments);
              } catch (DRPCExecutionException e) {
                return e.get_type() + " " + e.get_msg();
              }
            });
    new Thread(answer).start();
    return answer;
  }

  /** Connects as a {@code DRPCSpout} does. */
  public DRPCInvocationsClient invocations() throws TException {
    return new DRPCInvocationsClient(
        conf, HOST, ObjectReader.getInt(conf.get(Config.DRPC_INVOCATIONS_PORT)));
  }

  @Override
  public void close() {
    end.run();
  }

  /** Storm refuses port 0 for DRPC. */
  private static String portsAsYaml() throws IOException {
    return "drpc.port: %d\ndrpc.invocations.port: %d\ndrpc.http.port: null\n"
        .formatted(Ports.free(), Ports.free());
  }

  private static boolean hasListened(Path log) {
    try {
      return Files.readString(log).contains("listens on");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
