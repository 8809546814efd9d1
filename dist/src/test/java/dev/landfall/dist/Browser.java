package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A headless Chromium for local files and servers, driven by the chromedriver on the PATH. */
final class Browser implements AutoCloseable {
  private static final Pattern STARTED = Pattern.compile("successfully on port (\\d+)\\.");
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Child driver;
  private final String session;

  Browser(Path folder) throws IOException, InterruptedException {
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--remote-debugging-pipe",
                "--window-size=1280,900",
                "--user-data-dir=" + folder.resolve("profile")));
    if (new UnixSystem().getUid() == 0) {
      flags.add("--no-sandbox");
    }
    driver = new Child(folder, List.of("chromedriver", "--port=0"));
    try {
      driver.awaitOut(STARTED);
      String port = STARTED.matcher(driver.out()).results().findFirst().orElseThrow().group(1);
      String sessions = "http://127.0.0.1:" + port + "/session";
      Map<String, Object> wanted =
          Map.of(
              "goog:chromeOptions", Map.of("args", flags),
              "goog:loggingPrefs", Map.of("browser", "ALL"));
      JsonNode created =
          send("POST", sessions, Map.of("capabilities", Map.of("alwaysMatch", wanted)));
      session = sessions + "/" + created.get("sessionId").asText();
    } catch (Throwable e) {
      driver.close();
      throw e;
    }
  }

  void open(Path page) throws IOException, InterruptedException {
    open(page.toUri().toString());
  }

  void open(String address) throws IOException, InterruptedException {
    post("/url", Map.of("url", address));
  }

  /** Runs a function body that returns an array. {@code all(selector, within)} finds elements. */
  List<String> strings(String script) throws IOException, InterruptedException {
    String all = "const all = (css, within = document) => [...within.querySelectorAll(css)];";
    return JSON.convertValue(
        post("/execute/sync", Map.of("script", all + script, "args", List.of())),
        new TypeReference<List<String>>() {});
  }

  /** Returns the text that shows in each element. */
  List<String> texts(String selector) throws IOException, InterruptedException {
    return strings(
        "return all(%s).map(each => each.innerText ?? each.textContent)"
            .formatted(JSON.writeValueAsString(selector)));
  }

  /** Moves the mouse there and clicks, and so fails if something covers the element. */
  void click(String selector) throws IOException, InterruptedException {
    JsonNode found = post("/element", Map.of("using", "css selector", "value", selector));
    post("/element/" + found.elements().next().asText() + "/click", Map.of());
  }

  /**
   * The console's messages, which tell of each load that failed or that the page's policy barred.
   */
  List<String> console() throws IOException, InterruptedException {
    return post("/se/log", Map.of("type", "browser")).findValuesAsText("message");
  }

  @Override
  public void close() throws IOException, InterruptedException {
    try (driver) {
      send("DELETE", session, Map.of());
    }
  }

  private JsonNode post(String command, Object body) throws IOException, InterruptedException {
    return send("POST", session + command, body);
  }

  private JsonNode send(String method, String address, Object body)
      throws IOException, InterruptedException {
    HttpResponse<String> response =
        http.send(
            HttpRequest.newBuilder(URI.create(address))
                .method(method, HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))
                .timeout(Duration.ofMinutes(3))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return JSON.readTree(response.body()).get("value");
  }
}
