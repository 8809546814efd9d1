package dev.landfall.cli.internal.explain;

import java.util.List;
import java.util.Locale;

/** Numbers as the text and the page spell them. */
final class NumberText {
  private NumberText() {}

  static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String count(long number, String noun) {
    return number(number) + " " + noun + (number == 1 ? "" : "s");
  }

  /** For consecutive task ids. */
  static String range(List<Integer> tasks) {
    return tasks.get(0) + (tasks.size() == 1 ? "" : "-" + tasks.get(tasks.size() - 1));
  }
}
