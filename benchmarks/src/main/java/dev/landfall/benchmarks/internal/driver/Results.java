package dev.landfall.benchmarks.internal.driver;

import dev.landfall.benchmarks.internal.platform.Platform;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Predicate;

/** The measurements of one row, and their lines in a Markdown table. */
final class Results {
  static final String HEADER =
      """
      | Row | Figure | System | Median | Range | Ratio to the best peer | To Storm with the same JVM options | To the baseline |
      |---|---|---|---|---|---|---|---|
      """;

  private final BenchmarkRow row;
  private final Map<Platform, List<Measurement>> measurements = new EnumMap<>(Platform.class);

  Results(BenchmarkRow row) {
    this.row = row;
  }

  void add(Platform platform, Measurement measurement) {
    measurements.computeIfAbsent(platform, unused -> new ArrayList<>()).add(measurement);
  }

  /** Returns the best median among the peers, if any has a run that counts. */
  OptionalDouble bestPeer(Metric metric) {
    return best(Platform::isPeer, metric);
  }

  /**
   * Returns the Storm that is to get Landfall's JVM options: that with the better settings so far.
   */
  Platform stormForSameJvm() {
    Metric metric = row.metrics().get(0);
    OptionalDouble tuned = best(Platform.STORM_TUNED::equals, metric);
    return tuned.isPresent()
            && tuned.equals(best(Set.of(Platform.STORM, Platform.STORM_TUNED)::contains, metric))
        ? Platform.STORM_TUNED_SAME_JVM
        : Platform.STORM_SAME_JVM;
  }

  private OptionalDouble best(Predicate<Platform> among, Metric metric) {
    return measurements.entrySet().stream()
        .filter(each -> among.test(each.getKey()))
        .map(each -> sorted(each.getValue(), metric))
        .filter(values -> values.length > 0)
        .mapToDouble(Results::median)
        .reduce(metric::better);
  }

  private static String ratio(double value, OptionalDouble other) {
    return other.isPresent()
        ? String.format(Locale.ROOT, "%.2f", value / other.getAsDouble())
        : "-";
  }

  String lines() {
    StringBuilder text = new StringBuilder();
    for (Metric metric : row.metrics()) {
      measurements.forEach(
          (platform, runs) ->
              text.append(
                  "| %s | %s | %s | %s |\n"
                      .formatted(
                          row.name(),
                          metric.unit,
                          platform.title() + miscounts(runs),
                          figures(platform, metric, sorted(runs, metric)))));
    }
    return text.toString();
  }

  private String figures(Platform platform, Metric metric, double[] values) {
    if (values.length == 0) {
      return "- | - | - | - | -";
    }
    double median = median(values);
    return String.format(
        Locale.ROOT,
        "%.3g | %.3g to %.3g | %s | %s | %s",
        median,
        values[0],
        values[values.length - 1],
        ratio(median, bestPeer(metric)),
        ratio(median, best(Platform::isStormWithSameJvm, metric)),
        ratio(median, best(each -> platform.baseline().equals(Optional.of(each)), metric)));
  }

  private static String miscounts(List<Measurement> runs) {
    long wrong = runs.stream().filter(run -> run.miscount().isPresent()).count();
    return wrong == 0
        ? ""
        : " (" + wrong + " of " + runs.size() + " runs miscounted, and are left out)";
  }

  private static double[] sorted(List<Measurement> runs, Metric metric) {
    return runs.stream()
        .filter(run -> run.miscount().isEmpty())
        .mapToDouble(metric::of)
        .sorted()
        .toArray();
  }

  private static double median(double[] sorted) {
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
