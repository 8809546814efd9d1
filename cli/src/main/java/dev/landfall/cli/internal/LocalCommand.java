package dev.landfall.cli.internal;

import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.nimbus.LocalSite;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code landfall local}. */
@Command(
    name = "local",
    sortOptions = false,
    description =
        "Runs a jar's main as 'storm local' does, with its topologies on an engine inside this process.")
final class LocalCommand implements Callable<Integer> {
  private static final int ZOOKEEPER_PORT = 2181;
  private static final int CONNECT_MILLIS = 5000;

  @Option(
      names = "--engine",
      paramLabel = "ENGINE",
      description =
          "flink (the default), beam (on its Flink runner) or beam-direct. Also landfall.engine in storm.yaml.")
  @Nullable String engine;

  @Option(
      names = "--local-ttl",
      paramLabel = "SECONDS",
      description = "How long to run after main has returned (default: ${DEFAULT-VALUE}).")
  long ttlSeconds = 20;

  @Option(
      names = "--local-zookeeper",
      paramLabel = "HOST[:PORT]",
      description = "Uses this ZooKeeper, and starts none.")
  @Nullable String zooKeeper;

  @Mixin TopologyOptions topology = new TopologyOptions();

  /** Read by the launcher script, since it is an option of the JVM. */
  @Option(
      names = "--java-debug",
      paramLabel = "JDWP",
      description =
          "Turns on the debugger, as in transport=dt_socket,server=y,address=localhost:8000.")
  @Nullable String javaDebug;

  @Option(names = "--engine-log", description = "Shows the engine's own log on standard error.")
  boolean showsEngineLog;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (ttlSeconds < 0) {
      throw Refusal.usage(
          "--local-ttl is " + ttlSeconds + ". Give it a number of seconds, 0 or more.");
    }
    // Read by log4j2.properties when the first logger is made.
    System.setProperty("landfall.engine.log.level", showsEngineLog ? "info" : "off");
    UserProgram program = topology.install();
    String name = engine != null ? engine : Engine.nameIn(Utils.readStormConfig());
    return new LocalRun(
            program, Engines.load(name), zooKeeper == null ? Map.of() : reach(zooKeeper))
        .run(Duration.ofSeconds(ttlSeconds));
  }

  /** Returns the settings for that ZooKeeper. */
  private static Map<String, Object> reach(String address) {
    try (Socket probe = new Socket()) {
      String[] parts = address.split(":", 2);
      InetSocketAddress server =
          new InetSocketAddress(
              parts[0], parts.length == 1 ? ZOOKEEPER_PORT : Integer.parseInt(parts[1]));
      probe.connect(server, CONNECT_MILLIS);
      return LocalSite.confForZooKeeper(server.getHostString(), server.getPort());
    } catch (IllegalArgumentException e) {
      throw Refusal.usage(
          "--local-zookeeper is \"" + address + "\". Give one server, as HOST or HOST:PORT.");
    } catch (IOException e) {
      throw Refusal.failure(
          "No ZooKeeper answers at "
              + address
              + " ("
              + e.getMessage()
              + "). Start it, or leave --local-zookeeper out.");
    }
  }
}
