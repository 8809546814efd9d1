package dev.landfall.cli.internal.ui;

import dev.landfall.cli.internal.http.Request;
import dev.landfall.cli.internal.http.Response;
import dev.landfall.cli.internal.http.WebServer;
import dev.landfall.cli.internal.report.HtmlTag;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.remote.RemoteCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.thrift.TException;

/**
 * Answers each request from the cluster's present state. It keeps nothing, and makes no call that
 * changes anything.
 */
public final class UiServer implements WebServer.Handler {
  private static final int THREADS = 8;
  private static final Pattern OWN_MACHINE =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?");

  private final Supplier<RemoteCluster.Client> nimbus;
  private final boolean isOnLoopback;
  private final PageFrame frame = new PageFrame();

  private UiServer(Supplier<RemoteCluster.Client> nimbus, boolean isOnLoopback) throws IOException {
    this.nimbus = nimbus;
    this.isOnLoopback = isOnLoopback;
  }

  /** {@code nimbus} may throw {@link Engine.Refusal} while the cluster is down. */
  public static WebServer start(InetSocketAddress address, Supplier<RemoteCluster.Client> nimbus)
      throws IOException {
    return new WebServer(
        address, THREADS, new UiServer(nimbus, address.getAddress().isLoopbackAddress()));
  }

  @Override
  public Response answer(Request request) {
    // A site whose name has been pointed at 127.0.0.1 could otherwise read this through the user's
    // browser.
    if (isOnLoopback
        && !OWN_MACHINE.matcher(request.header("Host").orElse("localhost")).matches()) {
      return Response.jsonError(
          403,
          "403 Forbidden",
          "This server answers only to localhost. Have a proxy send that as the Host, or use --bind.");
    }
    if (!List.of("GET", "HEAD").contains(request.method())) {
      return Response.jsonError(
          405,
          "405 Method Not Allowed",
          "This server only reads. Use Landfall's commands to change a topology.");
    }
    List<String> path = request.path();
    boolean isApi = !path.isEmpty() && path.get(0).equals("api");
    try {
      return isApi
          ? new StormRestApi(nimbus.get(), request).answer()
          : page(String.join("/", path), request);
    } catch (NotAliveException e) {
      return problem(isApi, 404, "Not Found", "Topology " + e.get_msg() + ".");
    } catch (Engine.Refusal | TException e) {
      return problem(isApi, 503, "Service Unavailable", String.valueOf(e.getMessage()));
    }
  }

  private Response page(String name, Request request) throws TException {
    String id = request.parameter("id").orElse("");
    return switch (name) {
      case "", "index.html" ->
          frame.around(200, "Topologies", OverviewPage.of(nimbus.get().getClusterInfo()));
      case "topology.html" -> {
        LiveTopology topology = LiveTopology.read(nimbus.get(), id);
        yield frame.around(200, topology.name(), TopologyPage.of(topology));
      }
      case "component.html" ->
          frame.around(
              200,
              id,
              ComponentPage.of(
                  LiveTopology.read(nimbus.get(), request.parameter("topology_id").orElse("")),
                  id));
      case PageFrame.SCRIPT -> frame.script();
      default -> problem(false, 404, "Not Found", "There is no such page.");
    };
  }

  private Response problem(boolean isApi, int status, String reason, String message) {
    if (isApi) {
      return Response.jsonError(status, status + " " + reason, message);
    }
    String title = status == 404 ? "Not found" : "The cluster does not answer";
    return frame.around(
        status,
        title,
        List.of(Parts.header(title, List.of(), ""), HtmlTag.of("p", message).styled("problem")));
  }
}
