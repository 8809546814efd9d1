package dev.landfall.internal.secrets;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;

/** Walks the texts of a conf's value, through its lists and maps. */
final class ConfTexts {
  private ConfTexts() {}

  /**
   * {@code change} gets each text with the nearest key above it. A value in which nothing changes
   * is returned itself, and so keeps its class.
   */
  static Object replace(String key, Object value, BinaryOperator<String> change) {
    Object changed = value;
    if (value instanceof String text) {
      changed = change.apply(key, text);
    } else if (value instanceof List<?> list) {
      List<Object> copy = new ArrayList<>(list);
      copy.replaceAll(each -> replace(key, each, change));
      changed = copy;
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new LinkedHashMap<>(map);
      copy.replaceAll((inner, each) -> replace(String.valueOf(inner), each, change));
      changed = copy;
    }
    return Objects.equals(changed, value) ? value : changed;
  }
}
