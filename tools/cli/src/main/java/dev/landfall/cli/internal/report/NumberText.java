package dev.landfall.cli.internal.report;

import java.util.List;
import java.util.Locale;

/** Numbers as the text and the page spell them. */
public final class NumberText {
  private NumberText() {}

  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  public static String count(long number, String noun) {
    return number(number) + " " + noun + (number == 1 ? "" : "s");
  }

  /** For consecutive task ids. */
  public static String range(List<Integer> tasks) {
    return tasks.get(0) + (tasks.size() == 1 ? "" : "-" + tasks.get(tasks.size() - 1));
  }
}
