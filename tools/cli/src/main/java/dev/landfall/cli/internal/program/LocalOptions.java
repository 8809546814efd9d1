package dev.landfall.cli.internal.program;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.nimbus.InProcessCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The options of {@code local}, which {@code check}, {@code explain} and {@code verify} take too.
 */
public final class LocalOptions {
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
      description = {
        "For local, how long to run after main has returned (default: 20).",
        "Otherwise, how long to wait for main to submit another topology, and in verify for a replay to rest (default: 2)."
      })
  @Nullable Long ttlSeconds;

  @Option(
      names = "--local-zookeeper",
      paramLabel = "HOST[:PORT]",
      description = "Makes local use this ZooKeeper, and start none.")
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

  public TopologyOptions topology() {
    return topology;
  }

  public boolean showsEngineLog() {
    return showsEngineLog;
  }

  public boolean namesZooKeeper() {
    return zooKeeper != null;
  }

  public Duration ttl(Duration otherwise) {
    return ttlSeconds == null ? otherwise : Duration.ofSeconds(ttlSeconds);
  }

  /**
   * Does what {@link TopologyOptions#install} does. Call it before any use of Storm's classes,
   * which read their settings as they load.
   */
  public UserProgram install() throws IOException {
    if (ttlSeconds != null && ttlSeconds < 0) {
      throw CommandException.usage(
          "--local-ttl is " + ttlSeconds + ". Give it a number of seconds, 0 or more.");
    }
    // Read by landfall-log4j2.properties when the first logger is made.
    System.setProperty("landfall.engine.log.level", showsEngineLog ? "info" : "off");
    return topology.install();
  }

  /**
   * Returns the engine's name as the user gave it. The caller must check that such an engine
   * exists.
   */
  public String engine() {
    return engine != null ? engine : Engine.nameIn(Utils.readStormConfig());
  }

  /** Returns the settings for the user's ZooKeeper, which must answer, or none. */
  public Map<String, Object> zooKeeperConf() {
    return zooKeeper == null ? Map.of() : reach(zooKeeper);
  }

  private static Map<String, Object> reach(String address) {
    try (Socket probe = new Socket()) {
      String[] parts = address.split(":", 2);
      InetSocketAddress server =
          new InetSocketAddress(
              parts[0], parts.length == 1 ? ZOOKEEPER_PORT : Integer.parseInt(parts[1]));
      probe.connect(server, CONNECT_MILLIS);
      return InProcessCluster.confForZooKeeper(server.getHostString(), server.getPort());
    } catch (IllegalArgumentException e) {
      throw CommandException.usage(
          "--local-zookeeper is \"" + address + "\". Give one server, as HOST or HOST:PORT.");
    } catch (IOException e) {
      throw CommandException.failure(
          "No ZooKeeper answers at "
              + address
              + " ("
              + e.getMessage()
              + "). Start it, or leave --local-zookeeper out.");
    }
  }
}
