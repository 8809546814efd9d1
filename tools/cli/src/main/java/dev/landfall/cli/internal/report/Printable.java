package dev.landfall.cli.internal.report;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps a user's text from steering a terminal, or from breaking or reordering its line. */
public final class Printable {
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069]");

  private Printable() {}

  /** Returns {@code text} with each control character as its escape in Java. */
  public static String of(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(
            match -> Matcher.quoteReplacement("\\u%04x".formatted((int) match.group().charAt(0))));
  }
}
