package dev.landfall.cli.internal.ui;

import dev.landfall.cli.internal.cluster.ClusterOption;
import dev.landfall.cli.internal.http.BindOption;
import dev.landfall.cli.internal.http.WebServer;
import dev.landfall.cli.internal.program.ConfOptions;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.remote.RemoteCluster;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.storm.shade.com.google.common.base.Suppliers;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code landfall ui}. */
@Command(
    name = "ui",
    sortOptions = false,
    description =
        "Serves a live page of the cluster's topologies, and Storm UI's REST API for reading, until Ctrl-C.")
public final class UiCommand implements Callable<Integer> {
  @Mixin ClusterOption cluster = new ClusterOption();

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "Takes the place of ui.port in storm.yaml, which is 8080.")
  @Nullable Integer port;

  @Mixin BindOption bind = new BindOption();

  @Mixin ConfOptions conf = new ConfOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    conf.install();
    Map<String, Object> settings = Utils.readStormConfig();
    InetSocketAddress address =
        bind.at(port != null ? port : ObjectReader.getInt(settings.get("ui.port")));
    Supplier<RemoteCluster.Client> nimbus =
        Suppliers.memoize(cluster.connector(settings, (submission, java) -> List.of())::get);
    try {
      var unused = nimbus.get();
    } catch (Engine.Unanswered e) {
      System.err.println("landfall: " + e.getMessage() + " The page keeps trying.");
    }
    try (WebServer server = UiServer.start(address, nimbus)) {
      System.err.printf(
          "landfall: The page is at http://%s:%d; Ctrl-C stops it%n",
          address.getHostString(), server.address().getPort());
      Thread.currentThread().join();
      return 0;
    } catch (BindException e) {
      throw BindOption.cannotListen(address, e, "--port");
    }
  }
}
