package dev.landfall.internal.secrets;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Walks the texts of a conf's value, through its lists and maps. */
final class ConfTexts {
  private ConfTexts() {}

  /** A value in which nothing changes is returned itself, and so keeps its class. */
  static Object replace(Object value, UnaryOperator<String> change) {
    Object changed = value;
    if (value instanceof String text) {
      changed = change.apply(text);
    } else if (value instanceof List<?> list) {
      List<Object> copy = new ArrayList<>(list);
      copy.replaceAll(each -> replace(each, change));
      changed = copy;
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new LinkedHashMap<>(map);
      copy.replaceAll((inner, each) -> replace(each, change));
      changed = copy;
    }
    return Objects.equals(changed, value) ? value : changed;
  }
}
