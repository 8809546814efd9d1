package dev.landfall.benchmarks.internal.driver;

import dev.landfall.benchmarks.internal.platform.Platform;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The trials of one row, and their lines in a Markdown table. */
final class Results {
  static final String HEADER =
      """
      | Row | Figure | System | Median | Range | Ratio to the best peer |
      |---|---|---|---|---|---|
      """;

  private final Row row;
  private final Map<Platform, List<Trial>> trials = new EnumMap<>(Platform.class);

  Results(Row row) {
    this.row = row;
  }

  void add(Platform platform, Trial trial) {
    trials.computeIfAbsent(platform, unused -> new ArrayList<>()).add(trial);
  }

  /** Returns the best median among the systems that are not Landfall. */
  double bestPeer(Figure figure) {
    return trials.entrySet().stream()
        .filter(each -> !each.getKey().isLandfall())
        .mapToDouble(each -> median(sorted(each.getValue(), figure)))
        .reduce(figure::better)
        .orElseThrow();
  }

  String lines() {
    StringBuilder text = new StringBuilder();
    for (Figure figure : row.figures()) {
      trials.forEach(
          (platform, runs) -> {
            double[] values = sorted(runs, figure);
            text.append(
                String.format(
                    Locale.ROOT,
                    "| %s | %s | %s | %.3g | %.3g to %.3g | %.2f |\n",
                    row.name(),
                    figure.unit,
                    platform.title() + miscounts(runs),
                    median(values),
                    values[0],
                    values[values.length - 1],
                    median(values) / bestPeer(figure)));
          });
    }
    return text.toString();
  }

  private static String miscounts(List<Trial> runs) {
    long wrong = runs.stream().filter(run -> run.miscount().isPresent()).count();
    return wrong == 0 ? "" : " (miscounted in " + wrong + " of " + runs.size() + ")";
  }

  private static double[] sorted(List<Trial> runs, Figure figure) {
    return runs.stream().mapToDouble(figure::of).sorted().toArray();
  }

  private static double median(double[] sorted) {
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
