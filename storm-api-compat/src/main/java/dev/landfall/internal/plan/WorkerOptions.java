package dev.landfall.internal.plan;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The JVM options that a topology's conf gives its workers, before Storm's substitutions. */
public final class WorkerOptions {
  /** Names the Java home or the executable for the workers. By default it is the TaskManager's. */
  public static final String JAVA = "landfall.worker.java";

  private static final Map<String, Object> STORMS_DEFAULTS = Utils.readDefaultConfig();

  private WorkerOptions() {}

  /**
   * Returns them in Storm's order, in which a later option wins. Storm's default for {@code
   * worker.childopts} is left out, since Landfall has its own.
   */
  public static List<String> of(Map<String, Object> conf) {
    Object ofCluster = conf.get(Config.WORKER_CHILDOPTS);
    Object collector = conf.get(Config.TOPOLOGY_WORKER_GC_CHILDOPTS);
    return Stream.<@Nullable Object>of(
            isStormsDefault(Config.WORKER_CHILDOPTS, ofCluster) ? null : ofCluster,
            conf.get(Config.TOPOLOGY_WORKER_CHILDOPTS),
            collector != null ? collector : conf.get(Config.WORKER_GC_CHILDOPTS))
        .flatMap(WorkerOptions::split)
        .filter(option -> !option.isBlank())
        .toList();
  }

  static boolean isStormsDefault(String key, @Nullable Object value) {
    Object byDefault = STORMS_DEFAULTS.get(key);
    return (value instanceof Number number && byDefault instanceof Number other)
        ? number.doubleValue() == other.doubleValue()
        : Objects.equals(value, byDefault);
  }

  /** Storm splits a text at its spaces, but takes each item of a list whole. */
  private static Stream<String> split(@Nullable Object setting) {
    return setting instanceof String text
        ? Stream.of(text.split("\\s+"))
        : ObjectReader.getStrings(setting).stream();
  }
}
