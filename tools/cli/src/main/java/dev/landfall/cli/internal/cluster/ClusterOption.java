package dev.landfall.cli.internal.cluster;

import dev.landfall.cli.internal.boot.Boot;
import dev.landfall.cli.internal.boot.LibraryLoader;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.internal.remote.FlinkRelease;
import dev.landfall.internal.remote.RemoteCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --cluster}, which names the Flink cluster and gives a client for it. */
public final class ClusterOption {
  private static final String SETTING = "landfall.cluster";

  @Option(
      names = "--cluster",
      paramLabel = "HOST:PORT",
      description = "The Flink cluster's REST address. Also " + SETTING + " in storm.yaml.")
  @Nullable String address;

  /** Returns a Nimbus client for the cluster. Storm's settings must have been installed before. */
  RemoteCluster.Client connect(Map<String, Object> conf, RemoteCluster.Bundler bundler)
      throws IOException {
    return connector(conf, bundler).get();
  }

  /**
   * Checks the options now, and returns what connects, and may be tried again while the cluster is
   * down.
   */
  public Supplier<RemoteCluster.Client> connector(
      Map<String, Object> conf, RemoteCluster.Bundler bundler) throws IOException {
    String named = address != null ? address : Objects.toString(conf.get(SETTING), null);
    if (named != null
        && !named.matches(
            "([\\w.-]+|\\[[\\p{XDigit}:]+]):(?!0+$)([1-5]?\\d{1,4}|6[0-4]\\d{3}|65[0-4]\\d\\d|655[0-2]\\d|6553[0-5])")) {
      throw CommandException.usage(
          "The cluster is \""
              + named
              + "\". Give its REST address as HOST:PORT, such as localhost:8081.");
    }
    RemoteCluster client = client();
    return () -> client.connect(named, conf, bundler);
  }

  /**
   * Flink takes a job only from a client of its own version, so the user's Flink comes before ours.
   */
  static RemoteCluster client() throws IOException {
    String home = System.getenv("FLINK_HOME");
    if (home != null && !Files.isDirectory(Path.of(home, "lib"))) {
      throw CommandException.usage(
          "FLINK_HOME is "
              + home
              + ", which has no lib folder. Point it at a Flink distribution, or unset it.");
    }
    List<Path> jars = new ArrayList<>(Boot.jars("cluster"));
    jars.addAll(
        Boot.jars(home == null ? "flink" : Path.of(home, "lib").toAbsolutePath().toString()));
    ClassLoader loader = LibraryLoader.of("cluster", jars);
    var unused = FlinkRelease.requireIn(loader, "FLINK_HOME has");
    return ServiceLoader.load(RemoteCluster.class, loader).findFirst().orElseThrow();
  }
}
