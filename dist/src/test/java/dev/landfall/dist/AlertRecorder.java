package dev.landfall.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Takes what Flink's Prometheus reporter pushes each second, and has {@code promtool} run the
 * shipped alert rules over it. One second of the run counts as twenty, so that the rules' minutes
 * pass. The reporter that is scraped would bind every interface.
 */
final class AlertRecorder implements AutoCloseable {
  private static final int STRETCH = 20;
  private static final Pattern SAMPLE =
      Pattern.compile(
          "(?m)^(flink_(?:taskmanager_job_task_operator_(?:status|worker|component)\\w*|jobmanager_job_numRestarts)\\{.*}) (\\S+)$");

  private final HttpServer gateway;
  private final long startNanos = System.nanoTime();
  private final Map<String, NavigableMap<Integer, String>> series = new TreeMap<>();

  AlertRecorder() throws IOException {
    gateway = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    gateway.createContext(
        "/",
        exchange -> {
          try (exchange) {
            record(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(202, -1);
          }
        });
    gateway.start();
  }

  String flinkSettings() {
    return """
        metrics.reporter.push:
          factory.class: org.apache.flink.metrics.prometheus.PrometheusPushGatewayReporterFactory
          hostUrl: http://127.0.0.1:%d
          interval: 1 s
          deleteOnShutdown: false
        """
        .formatted(gateway.getAddress().getPort());
  }

  /** Returns the alerts that have fired for that topology at any time so far. */
  Set<String> fired(String topology, Path folder) throws IOException, InterruptedException {
    int now = second();
    Map<String, Object> test =
        Map.of(
            "interval", STRETCH + "s",
            "input_series", inputOf(topology, now),
            // Expecting none makes promtool print those that there are.
            "promql_expr_test",
                List.of(
                    Map.of(
                        "expr",
                        "count by (alertname) (max_over_time(ALERTS{alertstate='firing'}[1d]))",
                        "eval_time",
                        STRETCH * now + "s",
                        "exp_samples",
                        List.of())));
    Path file =
        Files.writeString(
            Files.createTempFile(folder, "alerts", ".json"),
            new ObjectMapper()
                .writeValueAsString(
                    Map.of(
                        "rule_files",
                        List.of(Home.PATH.resolve("conf/prometheus-alerts.yml").toString()),
                        "evaluation_interval",
                        STRETCH + "s",
                        "tests",
                        List.of(test))));
    try (var promtool = new Child(folder, List.of("promtool", "test", "rules", file))) {
      promtool.assertExits(0, 1);
      String output = promtool.out() + promtool.err();
      assertThat(output).containsAnyOf("SUCCESS", "got:");
      return Pattern.compile("alertname=\\\\?\"(\\w+)")
          .matcher(output)
          .results()
          .map(match -> match.group(1))
          .collect(toSet());
    }
  }

  @Override
  public void close() {
    gateway.stop(0);
  }

  private synchronized List<Map<String, String>> inputOf(String topology, int until) {
    List<Map<String, String>> input = new ArrayList<>();
    series.forEach(
        (name, values) -> {
          if (name.contains("job_name=\"" + topology + "\"")) {
            input.add(
                Map.of(
                    "series",
                    name,
                    "values",
                    IntStream.rangeClosed(0, until)
                        .mapToObj(at -> values.getOrDefault(at, "_"))
                        .collect(joining(" "))));
          }
        });
    assertThat(input).as("the series of " + topology).isNotEmpty();
    return input;
  }

  private synchronized void record(String push) {
    int now = second();
    SAMPLE
        .matcher(push)
        .results()
        .forEach(
            sample ->
                series
                    .computeIfAbsent(sample.group(1), unused -> new TreeMap<>())
                    .put(now, sample.group(2)));
  }

  private int second() {
    return (int) TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos);
  }
}
