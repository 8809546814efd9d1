package dev.landfall.benchmarks.internal.driver;

import dev.landfall.benchmarks.internal.platform.Platform;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;

/** The measurements of one row, and their lines in a Markdown table. */
final class Results {
  static final String HEADER =
      """
      | Row | Figure | System | Median | Range | Ratio to the best peer | Ratio to the baseline |
      |---|---|---|---|---|---|---|
      """;

  private final BenchmarkRow row;
  private final Map<Platform, List<Measurement>> measurements = new EnumMap<>(Platform.class);

  Results(BenchmarkRow row) {
    this.row = row;
  }

  void add(Platform platform, Measurement measurement) {
    measurements.computeIfAbsent(platform, unused -> new ArrayList<>()).add(measurement);
  }

  /** Returns the best median among the systems that are not Landfall, if any has run. */
  OptionalDouble bestPeer(Metric metric) {
    return measurements.entrySet().stream()
        .filter(each -> !each.getKey().isLandfall())
        .mapToDouble(each -> median(sorted(each.getValue(), metric)))
        .reduce(metric::better);
  }

  private OptionalDouble ofBaseline(Platform platform, Metric metric) {
    return platform.baseline().map(measurements::get).stream()
        .mapToDouble(runs -> median(sorted(runs, metric)))
        .findFirst();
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
          (platform, runs) -> {
            double[] values = sorted(runs, metric);
            text.append(
                String.format(
                    Locale.ROOT,
                    "| %s | %s | %s | %.3g | %.3g to %.3g | %s | %s |\n",
                    row.name(),
                    metric.unit,
                    platform.title() + miscounts(runs),
                    median(values),
                    values[0],
                    values[values.length - 1],
                    ratio(median(values), bestPeer(metric)),
                    ratio(median(values), ofBaseline(platform, metric))));
          });
    }
    return text.toString();
  }

  private static String miscounts(List<Measurement> runs) {
    long wrong = runs.stream().filter(run -> run.miscount().isPresent()).count();
    return wrong == 0 ? "" : " (miscounted in " + wrong + " of " + runs.size() + ")";
  }

  private static double[] sorted(List<Measurement> runs, Metric metric) {
    return runs.stream().mapToDouble(metric::of).sorted().toArray();
  }

  private static double median(double[] sorted) {
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
