package dev.landfall.cli.internal.verify.trial;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.storm.tuple.Fields;

/** Writes the tuples of one topology, without what is ignored. Thread safe. */
final class TupleWriter {
  private static final TupleText NO_VALUES = new TupleText("a tuple");

  private final boolean writesNothing;
  private final Map<String, Pattern> ignored = new HashMap<>();
  private final Set<String> leftOut = ConcurrentHashMap.newKeySet();

  TupleWriter(IgnoredValues values) {
    writesNothing = values.isAll();
    values
        .patterns()
        .forEach((sender, patterns) -> ignored.put(sender, IgnoredValues.compile(patterns)));
  }

  TupleText write(String sender, Fields fields, List<?> values) {
    Pattern pattern = ignored.get(sender);
    return writesNothing
        ? NO_VALUES
        : ValueText.of(
            fields.toList(),
            values,
            path -> {
              boolean isIgnored =
                  pattern != null
                      && (pattern.matcher(path.full()).matches()
                          || pattern.matcher(path.brief()).matches());
              if (isIgnored) {
                leftOut.add(sender + ":" + path.brief());
              }
              return isIgnored;
            });
  }

  /** Returns what has been left out so far, each as COMPONENT:PATH. */
  Set<String> leftOut() {
    return Set.copyOf(leftOut);
  }
}
