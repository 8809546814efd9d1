package dev.landfall.cli.internal.verify;

import dev.landfall.cli.internal.verify.compare.ChannelResult;
import dev.landfall.cli.internal.verify.compare.FieldDifference;
import dev.landfall.cli.internal.verify.substitution.TrialTopology;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that a verification found.
 *
 * @param gaps what kept something from being compared, beyond what a row says, with the remedy
 * @param notes what the user should know, though it decides nothing
 */
record VerifyReport(List<Topology> topologies, List<String> gaps, List<String> notes) {
  enum Verdict {
    EQUAL,
    DIFFERENT,
    NOT_COMPARED
  }

  /**
   * @param recorded the number of tuples of each spout
   * @param ignored what has been left out, each as COMPONENT:PATH
   * @param engines the rows of each engine that ran
   */
  record Topology(
      TrialTopology topology,
      Map<String, Integer> recorded,
      Set<String> ignored,
      Map<String, List<ChannelResult>> engines) {}

  Verdict verdict() {
    if (count(ChannelResult.Result.DIFFERENT) > 0) {
      return Verdict.DIFFERENT;
    }
    return gaps.isEmpty()
            && count(ChannelResult.Result.EQUAL) > 0
            && rows().noneMatch(ChannelResult::isUndecided)
        ? Verdict.EQUAL
        : Verdict.NOT_COMPARED;
  }

  /** Returns the paths in which Storm differs from Storm. */
  List<String> unsteadyFields() {
    return rows()
        .filter(ChannelResult::isUndecided)
        .flatMap(row -> row.fields().stream())
        .map(FieldDifference::path)
        .distinct()
        .toList();
  }

  long count(ChannelResult.Result result) {
    return rows().filter(row -> row.result() == result).count();
  }

  private Stream<ChannelResult> rows() {
    return topologies.stream()
        .flatMap(each -> each.engines().values().stream())
        .flatMap(List::stream);
  }
}
