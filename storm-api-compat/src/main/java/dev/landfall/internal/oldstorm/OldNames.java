package dev.landfall.internal.oldstorm;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.storm.policy.WaitStrategyProgressive;
import org.jspecify.annotations.Nullable;

/** The present names of the classes that Storm has moved. Uses nothing that reads storm.yaml. */
public final class OldNames {
  private static final String STORM = "org.apache.storm.";
  private static final String SHADE = STORM + "shade.";

  /** Of packages, or whole. Each applies only where the result is a class that exists. */
  private static final Map<String, String> MOVES =
      Map.of(
          "backtype.storm.",
          STORM,
          "storm.trident.",
          STORM + "trident.",
          "org.apache.thrift7.",
          STORM + "thrift.",
          STORM + "guava.",
          SHADE + "com.google.common.",
          STORM + "curator.",
          SHADE + "org.apache.curator.",
          STORM + "zookeeper.",
          SHADE + "org.apache.zookeeper.",
          STORM + "commons.",
          SHADE + "org.apache.commons.",
          "com.esotericsoftware.shaded.org.objenesis.",
          "org.objenesis.",
          "com.esotericsoftware.kryo.Kryo$DefaultInstantiatorStrategy",
          "com.esotericsoftware.kryo.util.DefaultInstantiatorStrategy");

  private static final Pattern SLEEP_STRATEGY =
      Pattern.compile("(backtype|org\\.apache)\\.storm\\.spout\\.SleepSpoutWaitStrategy");

  private OldNames() {}

  /** Returns the present name of a class, or {@code name} itself for any other text. */
  public static String current(String name) {
    if (SLEEP_STRATEGY.matcher(name).matches()) {
      return WaitStrategyProgressive.class.getName();
    }
    for (Map.Entry<String, String> move : MOVES.entrySet()) {
      if (name.startsWith(move.getKey())) {
        String moved = move.getValue() + name.substring(move.getKey().length());
        if (OldNames.class.getClassLoader().getResource(moved.replace('.', '/') + ".class")
            != null) {
          return moved;
        }
      }
    }
    return name;
  }

  /**
   * Returns a copy in which each key and value that is an old name, at any depth, is the present
   * one.
   */
  @SuppressWarnings("unchecked") // Text stays text.
  public static Map<String, Object> inConf(Map<String, Object> conf) {
    return (Map<String, Object>) requireNonNull(in(conf));
  }

  private static @Nullable Object in(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((key, item) -> copy.put(in(key), in(item)));
      return copy;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(OldNames::in).toList();
    }
    return value instanceof String text ? current(text) : value;
  }
}
