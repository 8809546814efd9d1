package dev.landfall.internal.metrics;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/** How many errors each component has had, and how often one of its tasks has been re-created. */
public record Incidents(Map<String, Long> errors, Map<String, Long> recreations)
    implements Serializable {
  public static final Incidents NONE = new Incidents(Map.of(), Map.of());

  public Incidents plus(Incidents other) {
    return new Incidents(sum(errors, other.errors), sum(recreations, other.recreations));
  }

  public long allRecreations() {
    return recreations.values().stream().mapToLong(Long::longValue).sum();
  }

  private static Map<String, Long> sum(Map<String, Long> some, Map<String, Long> more) {
    Map<String, Long> all = new HashMap<>(some);
    more.forEach((component, count) -> all.merge(component, count, Long::sum));
    return all;
  }
}
