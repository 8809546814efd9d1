package dev.landfall.cli.internal.ui;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.internal.metrics.Window;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.shade.net.minidev.json.JSONAware;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.jspecify.annotations.Nullable;

/** An object of Storm UI's REST API, with Storm's spellings of values. */
final class JsonFields implements JSONAware {
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  JsonFields with(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }

  JsonFields withAll(JsonFields more) {
    fields.putAll(more.fields);
    return this;
  }

  /** Storm gives these as text, with three decimals. */
  JsonFields withDecimal(String name, double value) {
    return with(name, String.format(Locale.ROOT, "%.3f", value));
  }

  JsonFields withId(String name, String encodedName, String id) {
    return with(name, id).with(encodedName, URLEncoder.encode(id, UTF_8).replace("+", "%20"));
  }

  JsonFields withUptime(int seconds) {
    return with("uptime", Parts.duration(seconds)).with("uptimeSeconds", seconds);
  }

  JsonFields withWindow(Window window, String prettyName) {
    return with("window", window.label())
        .with(
            prettyName, window == Window.ALL_TIME ? "All time" : Parts.duration(window.seconds()));
  }

  /** The figures of Storm's Resource Aware Scheduler, which does not run. */
  JsonFields withNoResources(String... names) {
    Stream.of(names).forEach(name -> fields.put(name, 0.0));
    return this;
  }

  @Override
  public String toJSONString() {
    return JSONValue.toJSONString(fields);
  }
}
