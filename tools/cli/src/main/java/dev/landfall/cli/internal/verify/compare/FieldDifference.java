package dev.landfall.cli.internal.verify.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.landfall.cli.internal.verify.trial.Delivery;
import dev.landfall.cli.internal.verify.trial.TupleText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.storm.shade.com.google.common.base.Strings;
import org.apache.storm.shade.com.google.common.collect.Lists;

/**
 * A field, or a path within one, whose values on a channel differ between two runs.
 *
 * @param expected one of its values in the first run, cut to where it differs from {@code found}
 */
public record FieldDifference(String path, String expected, String found) {
  /** If more paths differ in one field, they are probably a map's data, and the field is named. */
  private static final int MAX_PATHS = 12;

  private static final int SHOWN_BEFORE = 40;
  private static final int SHOWN = 120;
  private static final String ABSENT = "nothing";

  /** Is empty if the runs have different numbers of tuples, since then every field differs. */
  static List<FieldDifference> between(List<Delivery> expected, List<Delivery> found) {
    if (expected.size() != found.size()) {
      return List.of();
    }
    // For each value, how much more often the first run has it.
    Map<TupleText.Part, Integer> surplus = new LinkedHashMap<>();
    count(expected, 1, surplus);
    count(found, -1, surplus);
    Map<String, List<TupleText.Part>> byField =
        surplus.keySet().stream()
            .collect(groupingBy(TupleText.Part::field, LinkedHashMap::new, toList()));
    List<FieldDifference> differences = new ArrayList<>();
    byField.forEach(
        (field, parts) -> {
          Map<String, List<TupleText.Part>> byPath =
              parts.stream().collect(groupingBy(TupleText.Part::path, TreeMap::new, toList()));
          mergeChangingKeys(byPath, surplus);
          (byPath.size() > MAX_PATHS ? Map.of(field, parts) : byPath)
              .forEach((path, own) -> differences.add(of(path, own, surplus)));
        });
    return differences.isEmpty() ? pairedOtherwise(expected, found).stream().toList() : differences;
  }

  /**
   * Paths that each run has for itself are keys such as times or ids, which the next run changes
   * again.
   */
  private static void mergeChangingKeys(
      Map<String, List<TupleText.Part>> byPath, Map<TupleText.Part, Integer> surplus) {
    List<String> own =
        byPath.entrySet().stream()
            .filter(
                path ->
                    path.getValue().stream()
                            .map(part -> surplus.getOrDefault(part, 0) > 0)
                            .distinct()
                            .count()
                        == 1)
            .map(Map.Entry::getKey)
            .toList();
    String shared = own.stream().reduce(Strings::commonPrefix).orElse("");
    if (own.size() > 1 && shared.contains(".")) {
      List<TupleText.Part> merged =
          own.stream().flatMap(path -> requireNonNull(byPath.remove(path)).stream()).toList();
      byPath.put(shared.substring(0, shared.lastIndexOf('.')) + ".*", merged);
    }
  }

  /**
   * Finds a field that has the same values in both runs, but in other tuples, as a shared counter
   * does. Of several it takes the last.
   */
  private static Optional<FieldDifference> pairedOtherwise(
      List<Delivery> expected, List<Delivery> found) {
    List<String> fields =
        expected.stream()
            .limit(1)
            .flatMap(each -> each.text().parts().stream())
            .map(TupleText.Part::field)
            .distinct()
            .toList();
    for (String field : Lists.reverse(fields)) {
      var first = byRest(expected, field);
      var second = byRest(found, field);
      if (first.size() == second.size()
          && first.entrySet().stream()
              .allMatch(
                  rest ->
                      rest.getValue().size()
                          == second.getOrDefault(rest.getKey(), List.of()).size())) {
        return first.entrySet().stream()
            .filter(rest -> !rest.getValue().equals(second.get(rest.getKey())))
            .findFirst()
            .map(
                rest ->
                    shown(
                        field,
                        rest.getValue().toString(),
                        String.valueOf(second.get(rest.getKey()))));
      }
    }
    return Optional.empty();
  }

  /** Returns that field's values, sorted, by all the rest of their tuples. */
  private static Map<Set<TupleText.Part>, List<String>> byRest(
      List<Delivery> tuples, String field) {
    Map<Set<TupleText.Part>, List<String>> values = new HashMap<>();
    for (Delivery each : tuples) {
      List<TupleText.Part> parts = each.text().parts();
      values
          .computeIfAbsent(
              parts.stream().filter(part -> !part.field().equals(field)).collect(toSet()),
              unused -> new ArrayList<>())
          .add(
              parts.stream()
                  .filter(part -> part.field().equals(field))
                  .map(TupleText.Part::text)
                  .collect(joining(" ")));
    }
    values.values().forEach(Collections::sort);
    return values;
  }

  private static void count(List<Delivery> tuples, int step, Map<TupleText.Part, Integer> surplus) {
    for (Delivery each : tuples) {
      each.text()
          .parts()
          .forEach(
              part ->
                  surplus.merge(part, step, (old, more) -> old + more == 0 ? null : old + more));
    }
  }

  private static FieldDifference of(
      String path, List<TupleText.Part> parts, Map<TupleText.Part, Integer> surplus) {
    Map<Boolean, List<String>> ofFirstRun =
        parts.stream()
            .collect(
                partitioningBy(
                    part -> surplus.getOrDefault(part, 0) > 0,
                    mapping(TupleText.Part::text, toList())));
    String expected = ofFirstRun.getOrDefault(true, List.of()).stream().findFirst().orElse(ABSENT);
    String found =
        ofFirstRun.getOrDefault(false, List.of()).stream()
            .max(Comparator.comparingInt(text -> mismatch(expected, text)))
            .orElse(ABSENT);
    return shown(path, expected, found);
  }

  private static FieldDifference shown(String path, String expected, String found) {
    int start =
        Math.max(expected.length(), found.length()) <= SHOWN
            ? 0
            : Math.max(0, mismatch(expected, found) - SHOWN_BEFORE);
    return new FieldDifference(path, window(expected, start), window(found, start));
  }

  private static int mismatch(String first, String second) {
    return Arrays.mismatch(first.toCharArray(), second.toCharArray());
  }

  private static String window(String text, int start) {
    int end = Math.min(text.length(), start + SHOWN);
    return (start > 0 ? "..." : "")
        + text.substring(start, end)
        + (end < text.length() ? "..." : "");
  }
}
