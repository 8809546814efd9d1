package dev.landfall.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.cli.internal.http.WebServer;
import dev.landfall.cli.internal.ui.UiServer;
import dev.landfall.cluster.internal.control.Heartbeat;
import dev.landfall.cluster.internal.control.JobNimbus;
import dev.landfall.cluster.internal.control.TopologyMaster;
import dev.landfall.conformance.internal.harness.Ports;
import dev.landfall.internal.assignment.SupervisorReport;
import dev.landfall.internal.health.TaskActivity;
import dev.landfall.internal.health.WorkerHealth;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.link.TopologySettings;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.remote.RemoteCluster;
import dev.landfall.internal.worker.WorkerAddress;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.storm.generated.ClusterSummary;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The live pages in a real browser. Forty jobs would take minutes to submit, so their masters run
 * in this JVM.
 */
@Tag("full")
class UiPageIT {
  private static final String MARKUP = "<img src=x onerror=alert(1)>\"'&";

  @TempDir static Path folder;
  private static Browser browser;

  private final Map<String, TopologyMaster> masters = new ConcurrentHashMap<>();
  private final Map<String, WorkerHealth> workers = new ConcurrentHashMap<>();
  private volatile boolean isDown;

  @BeforeAll
  static void openBrowser() throws Exception {
    browser = new Browser(folder);
  }

  @AfterAll
  static void closeBrowser() throws Exception {
    browser.close();
  }

  @Test
  void aClusterThatIsDownGetsOneSentence() throws Exception {
    try (var ui =
        ServerProcess.ui(
            Child.landfall(folder, "ui", "--port", 0, "--cluster", "127.0.0.1:" + Ports.free()))) {
      browser.open(ui.address);

      assertThat(browser.texts(".problem"))
          .singleElement()
          .asString()
          .startsWith("No Flink cluster answers at 127.0.0.1:");
      assertThat(ui.send("GET", "/api/v1/cluster/summary", "").join().statusCode()).isEqualTo(503);
    }
    await().until(() -> browser.texts("#stale:not([hidden])").size() == 1);
  }

  @Test
  void thePageFollowsTheClusterFromEmptyToFortyTopologiesToDown() throws Exception {
    try (WebServer server = serve()) {
      browser.open(addressOf(server));
      assertThat(browser.texts(".empty")).singleElement().asString().startsWith("No topology runs");

      for (int i = 0; i < 39; i++) {
        add("orders-%02d".formatted(i), false);
      }
      add("zebra", true);

      await().until(() -> browser.texts(".topologies tbody tr").size() == 40);
      assertThat(browser.texts(".topologies a").get(0)).as("the sick one").isEqualTo("zebra");
      assertThat(browser.texts("header .badge")).containsExactly("crashing: 1", "healthy: 39");
      assertThat(
              browser.strings(
                  "return [String(document.documentElement.scrollWidth <= innerWidth)]"))
          .containsExactly("true");

      isDown = true;
      await().until(() -> browser.texts("h1"), List.of("The cluster does not answer")::equals);
    }
  }

  @Test
  void namesAndErrorsStayTextAndTheBottleneckAndTheSkewAreMarked() throws Exception {
    add(MARKUP, true).stats().report(MARKUP, MARKUP + "\n\tat </pre><script>alert(2)</script>");
    try (WebServer server = serve()) {
      browser.open(addressOf(server));
      var unused = browser.console();
      follow(".topologies a");

      assertThat(browser.texts("h1")).containsExactly(MARKUP);
      assertThat(browser.texts(".bottleneck")).containsExactly("bottleneck: " + MARKUP);
      assertThat(browser.texts(".edge.skewed .alert")).containsExactly("task 1: 1.8×");
      assertThat(browser.texts(".rates tbody tr").get(1)).contains("1,000/s", "95%");
      follow(".node.blocker");

      assertThat(browser.texts("h1")).containsExactly(MARKUP);
      assertThat(browser.texts(".tasks tbody tr")).hasSize(2).first().asString().contains("900/s");
      assertThat(browser.texts(".errors summary")).singleElement().asString().endsWith(MARKUP);
      assertThat(browser.texts("main img, main script")).isEmpty();
      assertThat(browser.console()).isEmpty();
    }
  }

  @Test
  void anotherSitesNameForThisMachineIsRefused() throws Exception {
    try (WebServer server = serve();
        var socket = new Socket(InetAddress.getLoopbackAddress(), server.address().getPort())) {
      socket
          .getOutputStream()
          .write(
              "GET / HTTP/1.1\r\nHost: example.invalid\r\nConnection: close\r\n\r\n"
                  .getBytes(UTF_8));

      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 403");
    }
  }

  /** A click could meet an element that the page has just renewed. */
  private static void follow(String link) throws Exception {
    browser.open(
        browser
            .strings(
                "return all('%s').map(each => new URL(each.getAttribute('href'), location).href)"
                    .formatted(link))
            .get(0));
  }

  private static String addressOf(WebServer server) {
    return "http://127.0.0.1:" + server.address().getPort();
  }

  private TopologyMaster add(String name, boolean isCrashing) throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    builder.setBolt(MARKUP, new TestWordCounter(), 2).fieldsGrouping("words", new Fields("word"));
    var master =
        new TopologyMaster(
            Plan.of(Submission.of(name, Map.of(), builder.createTopology())),
            System.currentTimeMillis());
    workers.put(
        master.id(),
        new WorkerHealth(
            0,
            new WorkerAddress("host", 6700),
            true,
            true,
            true,
            isCrashing,
            false,
            5,
            0,
            List.of(
                new TaskActivity(1, Map.of("words", 900.0), 0, 900, 0, 1, 0.95, 0),
                new TaskActivity(2, Map.of("words", 100.0), 0, 100, 0, 1, 0.1, 0))));
    masters.put(master.id(), master);
    return master;
  }

  private WebServer serve() throws IOException {
    var nimbus =
        (RemoteCluster.Client)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {RemoteCluster.Client.class},
                (proxy, method, arguments) -> answer(method, arguments));
    return UiServer.start(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), () -> nimbus);
  }

  private Object answer(Method method, Object[] arguments) throws Exception {
    if (isDown) {
      throw new Engine.Unanswered("It is down.");
    }
    List<TopologySummary> summaries = new ArrayList<>();
    for (TopologyMaster master : masters.values()) {
      master.absorb(
          0,
          new Heartbeat(
              0,
              master.currentStatus(),
              new SupervisorReport("supervisor", 1, 0, 0, Map.of(), Map.of(), 0, List.of()),
              new RunStats(master.plan()).snapshot(List.of()),
              Map.of(),
              TopologySettings.AS_SUBMITTED,
              List.of(workers.get(master.id()))));
      summaries.addAll(new JobNimbus(master, List.of()).getTopologySummaries());
    }
    return switch (method.getName()) {
      case "getClusterInfo" -> new ClusterSummary(List.of(), summaries, List.of());
      case "getTopologySummaryByName" ->
          summaries.stream()
              .filter(each -> each.get_name().equals(arguments[0]))
              .findFirst()
              .orElseThrow();
      case "workersOf" -> masters.get(arguments[0]).workerHealth();
      case "jobFailure" -> Optional.empty();
      default -> method.invoke(new JobNimbus(masters.get(arguments[0]), List.of()), arguments);
    };
  }
}
