package dev.landfall.internal.oldstorm;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.Config;
import org.apache.storm.multilang.JsonSerializer;
import org.apache.storm.multilang.NoOutputException;
import org.apache.storm.multilang.ShellMsg;
import org.apache.storm.shade.net.minidev.json.JSONArray;
import org.apache.storm.shade.net.minidev.json.JSONAware;
import org.apache.storm.shade.net.minidev.json.JSONObject;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Earlier Storms read every whole number in JSON as a Long, and programs cast to that. Today's
 * gives an Integer where one will do.
 */
public final class OldNumbers {
  /** The setting that brings the Longs back. */
  public static final String SETTING = "landfall.json.longs";

  /** The keys that were submitted. Only those passed through JSON; storm.yaml's did not. */
  private static final String KEYS = "landfall.json.keys";

  private OldNumbers() {}

  /**
   * Returns the submitted conf, with what its tasks need to see Longs if either conf asks for them.
   */
  public static Map<String, Object> mark(
      Map<String, Object> cluster, Map<String, Object> submitted) {
    Map<String, Object> merged = Utils.merge(cluster, submitted);
    if (!Boolean.TRUE.equals(merged.get(SETTING))) {
      return submitted;
    }
    Map<String, Object> marked =
        Utils.merge(submitted, Map.of(KEYS, List.copyOf(submitted.keySet())));
    if (JsonSerializer.class.getName().equals(merged.get(Config.TOPOLOGY_MULTILANG_SERIALIZER))) {
      marked.put(Config.TOPOLOGY_MULTILANG_SERIALIZER, Multilang.class.getName());
    }
    return marked;
  }

  /** Changes and returns a conf that has just been parsed. */
  public static Map<String, Object> inTopology(Map<String, Object> conf) {
    ObjectReader.getStrings(conf.get(KEYS))
        .forEach(key -> conf.computeIfPresent(key, (unused, value) -> widen(value)));
    return conf;
  }

  /** Changes and returns a component's conf that has just been parsed. */
  public static Map<String, Object> inComponent(
      Map<String, Object> topologyConf, Map<String, Object> own) {
    if (topologyConf.containsKey(KEYS)) {
      own.replaceAll((key, value) -> widen(value));
    }
    return own;
  }

  /** A batch's data is in JSON's own classes only if it has come from ZooKeeper. */
  static @Nullable Object inMetadata(@Nullable Object meta) {
    return meta instanceof JSONAware ? widen(meta) : meta;
  }

  private static @Nullable Object widen(@Nullable Object value) {
    if (value instanceof JSONObject map) {
      map.replaceAll((key, item) -> widen(item));
    } else if (value instanceof JSONArray list) {
      list.replaceAll(OldNumbers::widen);
    }
    return value instanceof Integer number ? (Object) number.longValue() : value;
  }

  /** Storm's serializer, with Longs in the tuples and message ids of a subprocess. */
  public static final class Multilang extends JsonSerializer {
    private static final long serialVersionUID = 1L;

    @Override
    public ShellMsg readShellMsg() throws IOException, NoOutputException {
      ShellMsg message = super.readShellMsg();
      message.setId(widen(message.getId()));
      Optional.ofNullable(message.getTuple())
          .ifPresent(tuple -> tuple.replaceAll(OldNumbers::widen));
      return message;
    }
  }
}
