package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.conformance.internal.harness.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A command of Landfall's that serves HTTP on loopback. */
final class ServerProcess implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final Child child;
  final String address;

  private ServerProcess(Child child, String portPattern) throws IOException {
    this.child = child;
    try {
      await().untilAsserted(() -> assertThat(child.err()).contains("Ctrl-C stops it"));
      address = "http://127.0.0.1:" + TestCluster.find(child.err(), portPattern);
    } catch (RuntimeException | AssertionError e) {
      child.close();
      throw e;
    }
  }

  static ServerProcess ui(Child command) throws IOException {
    return new ServerProcess(command, "http://127\\.0\\.0\\.1:(\\d+);");
  }

  /** Starts a DRPC server on free ports, which {@code stormYaml} gets. */
  static ServerProcess drpc(Path stormYaml, String moreYaml) throws IOException {
    Files.writeString(
        stormYaml,
        "drpc.servers: [127.0.0.1]\ndrpc.port: %d\ndrpc.invocations.port: %d\ndrpc.http.port: %d\n%s\n"
            .formatted(Ports.free(), Ports.free(), Ports.free(), moreYaml),
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    return new ServerProcess(
        Child.landfall(stormYaml.getParent(), "drpc", "--config", stormYaml),
        "127\\.0\\.0\\.1:(\\d+) \\(drpc.http.port");
  }

  CompletableFuture<HttpResponse<String>> send(String method, String path, String body) {
    return HTTP.sendAsync(
        HttpRequest.newBuilder(URI.create(address + path))
            .timeout(Duration.ofMinutes(3))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  /** Returns the body of an answer that must be 200. */
  String get(String path) {
    HttpResponse<String> response = send("GET", path, "").join();
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return response.body();
  }

  JsonNode json(String path) throws IOException {
    return new ObjectMapper().readTree(get(path));
  }

  @Override
  public void close() {
    child.close();
  }
}
