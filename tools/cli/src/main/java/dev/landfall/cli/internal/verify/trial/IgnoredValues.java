package dev.landfall.cli.internal.verify.trial;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a comparison leaves out of one topology's tuples.
 *
 * @param patterns for each sender, the fields and paths, in which {@code *} stands for any text
 * @param isAll whether it compares no values at all
 */
public record IgnoredValues(Map<String, List<String>> patterns, boolean isAll)
    implements Serializable {

  public static Pattern compile(List<String> patterns) {
    return Pattern.compile(
        patterns.stream()
            .map(
                each -> Stream.of(each.split("\\*", -1)).map(Pattern::quote).collect(joining(".*")))
            .collect(joining("|")),
        Pattern.DOTALL);
  }

  /** Whether the pattern names that field, or something within it. */
  public static boolean concerns(String pattern, String field) {
    return pattern.startsWith(field + ".")
        || compile(List.of(pattern)).matcher(field).matches()
        || compile(List.of(pattern.split("\\.", 2)[0])).matcher(field).matches();
  }

  /** Whether that field of that sender is left out, wholly or in part. */
  public boolean touches(String sender, String field) {
    return patterns.getOrDefault(sender, List.of()).stream()
        .anyMatch(each -> concerns(each, field));
  }
}
