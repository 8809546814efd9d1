package dev.landfall.cli.internal.http;

import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.shade.net.minidev.json.JSONValue;

/** An answer in UTF-8. */
public record Response(int status, String type, String body) {
  public static Response json(int status, Object value) {
    return new Response(status, "application/json", JSONValue.toJSONString(value));
  }

  /** In the form of Storm's own servers. */
  public static Response jsonError(int status, String error, String message) {
    return json(status, new TreeMap<>(Map.of("error", error, "errorMessage", message)));
  }
}
