package dev.landfall.cli.internal.verify;

import dev.landfall.cli.internal.verify.compare.Row;
import dev.landfall.cli.internal.verify.substitution.TrialTopology;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * All that a verification found.
 *
 * @param gaps what kept something from being compared, beyond what a row says, with the remedy
 * @param notes what the user should know, though it decides nothing
 */
record Report(List<Topology> topologies, List<String> gaps, List<String> notes) {
  enum Verdict {
    EQUAL,
    DIFFERENT,
    NOT_COMPARED
  }

  /**
   * @param recorded the number of tuples of each spout
   * @param engines the rows of each engine that ran
   */
  record Topology(
      TrialTopology cast, Map<String, Integer> recorded, Map<String, List<Row>> engines) {}

  Verdict verdict() {
    if (count(Row.Result.DIFFERENT) > 0) {
      return Verdict.DIFFERENT;
    }
    return gaps.isEmpty() && count(Row.Result.EQUAL) > 0 && rows().noneMatch(Row::isUndecided)
        ? Verdict.EQUAL
        : Verdict.NOT_COMPARED;
  }

  long count(Row.Result result) {
    return rows().filter(row -> row.result() == result).count();
  }

  private Stream<Row> rows() {
    return topologies.stream()
        .flatMap(each -> each.engines().values().stream())
        .flatMap(List::stream);
  }
}
