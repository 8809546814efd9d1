package dev.landfall.cluster.internal.client;

import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.remote.FlinkRelease;
import dev.landfall.internal.remote.RemoteCluster;
import dev.landfall.internal.workarounds.ContextLoader;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.core.plugin.DefaultPluginManager;
import org.apache.flink.core.plugin.DirectoryBasedPluginFinder;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;
import org.apache.flink.runtime.security.SecurityConfiguration;
import org.apache.flink.runtime.security.SecurityUtils;
import org.apache.flink.util.NetUtils;
import org.jspecify.annotations.Nullable;

/** Connects with the settings of Flink's own config file, as {@code flink run} would. */
public final class FlinkCluster implements RemoteCluster {
  @Override
  public Client connect(@Nullable String address, Map<String, Object> conf, Bundler bundler) {
    try (ContextLoader unused = new ContextLoader(FlinkCluster.class.getClassLoader())) {
      Configuration settings = readSettings();
      if (address != null) {
        aimAt(address, settings);
      } else if (!settings.contains(RestOptions.ADDRESS)
          && !HighAvailabilityMode.isHighAvailabilityModeActivated(settings)) {
        throw new Engine.Refusal(
            "No cluster is named. Give its REST address as --cluster HOST:PORT, or as landfall.cluster in storm.yaml.");
      }
      try {
        SecurityUtils.install(new SecurityConfiguration(settings));
      } catch (Exception e) {
        throw new Engine.Refusal(
            "Flink's security settings do not work: "
                + e.getMessage()
                + ". Correct its config.yaml.");
      }
      installFileSystems(settings);
      return new ClusterNimbus(new RestApi(settings), settings, conf, bundler);
    }
  }

  @Override
  public FlinkRelease release() {
    return ownRelease();
  }

  @Override
  public void check(List<Path> jars) {
    // The cluster that will run the job may have one.
    Configuration withDirectory =
        new Configuration().set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, "file:///checkpoints");
    var unused = JobGraphs.build(jars, withDirectory, List.of());
  }

  static FlinkRelease ownRelease() {
    return FlinkRelease.requireIn(FlinkCluster.class.getClassLoader(), "This client is");
  }

  /**
   * Gives the client the file systems of the user's Flink, such as S3, as Flink's own client has
   * them.
   */
  private static void installFileSystems(Configuration settings) {
    Optional<Path> plugins =
        Optional.ofNullable(System.getenv("FLINK_PLUGINS_DIR"))
            .map(Path::of)
            .or(
                () ->
                    Optional.ofNullable(System.getenv("FLINK_HOME"))
                        .map(home -> Path.of(home, "plugins")))
            .filter(Files::isDirectory);
    try (ContextLoader unused = new ContextLoader(FlinkCluster.class.getClassLoader())) {
      org.apache.flink.core.fs.FileSystem.initialize(
          settings,
          new DefaultPluginManager(
              plugins.isPresent()
                  ? new DirectoryBasedPluginFinder(plugins.get()).findPlugins()
                  : List.of(),
              CoreOptions.getPluginParentFirstLoaderPatterns(settings)));
    } catch (IOException e) {
      throw new Engine.Refusal(
          "Flink's plugins in %s cannot be read (%s). Correct that folder."
              .formatted(plugins.orElseThrow(), e.getMessage()));
    }
  }

  private static Configuration readSettings() {
    Optional<String> folder =
        Optional.ofNullable(System.getenv("FLINK_CONF_DIR"))
            .or(
                () ->
                    Optional.ofNullable(System.getenv("FLINK_HOME"))
                        .map(home -> Path.of(home, "conf"))
                        .filter(Files::isDirectory)
                        .map(Path::toString));
    try {
      return folder.map(GlobalConfiguration::loadConfiguration).orElseGet(Configuration::new);
    } catch (RuntimeException e) {
      throw new Engine.Refusal(
          "Flink's config.yaml in %s cannot be read: %s. Correct it, or FLINK_CONF_DIR."
              .formatted(folder.orElseThrow(), RestApi.rootMessage(e)));
    }
  }

  private static void aimAt(String address, Configuration settings) {
    InetSocketAddress parsed = NetUtils.parseHostPortAddress(address);
    settings
        .set(RestOptions.ADDRESS, parsed.getHostString())
        .set(RestOptions.PORT, parsed.getPort())
        .set(HighAvailabilityOptions.HA_MODE, "NONE");
  }
}
