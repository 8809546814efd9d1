package dev.landfall.cluster.internal.job;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * What a rebalance tells {@link JobMain}, as its one argument. Later releases call earlier jars
 * with it, so its JSON form must stay.
 *
 * @param executors their number, by component
 */
public record Rescaling(int workers, Map<String, Integer> executors, boolean isActive) {
  public String toJson() {
    return JSONValue.toJSONString(
        Map.of("workers", workers, "executors", executors, "active", isActive));
  }

  static Rescaling parse(String json) {
    Map<String, Object> fields = Utils.parseJson(json);
    Map<String, Integer> executors = new HashMap<>();
    ((Map<?, ?>) requireNonNull(fields.get("executors")))
        .forEach(
            (component, count) -> executors.put(component.toString(), ObjectReader.getInt(count)));
    return new Rescaling(
        ObjectReader.getInt(fields.get("workers")),
        executors,
        Boolean.TRUE.equals(fields.get("active")));
  }
}
