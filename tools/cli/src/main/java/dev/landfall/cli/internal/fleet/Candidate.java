package dev.landfall.cli.internal.fleet;

import java.util.List;
import java.util.Optional;

/**
 * One program to check.
 *
 * @param source names it in the report. It has none of main's arguments, which may be passwords
 * @param options for {@code check}
 * @param program the jar, the main class and the arguments
 * @param live what Storm says of it, if it was read from there
 * @param problem why it cannot be checked, with the remedy
 */
record Candidate(
    String source,
    List<String> options,
    List<String> program,
    Optional<LiveTopology> live,
    Optional<String> problem) {
  static Candidate unreadable(String source, Optional<LiveTopology> live, String problem) {
    return new Candidate(source, List.of(), List.of(), live, Optional.of(problem));
  }
}
