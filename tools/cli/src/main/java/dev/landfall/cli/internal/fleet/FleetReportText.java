package dev.landfall.cli.internal.fleet;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.report.Columns;
import dev.landfall.cli.internal.report.Printable;
import java.util.stream.Stream;

/** A {@link FleetReport} for a terminal. */
final class FleetReportText {
  private FleetReportText() {}

  static String of(FleetReport report) {
    StringBuilder text = new StringBuilder(Columns.align(report.table(), 4)).append('\n');
    for (FleetReport.SharedCause cause : report.sharedCauses()) {
      text.append(
          Stream.of(
                  "Shared by %d topologies: %s".formatted(cause.topologies().size(), cause.code()),
                  String.join(", ", cause.topologies()),
                  cause.remedy())
              .map(Printable::of)
              .collect(joining("\n    ", "", "\n\n")));
    }
    for (FleetEntry entry : report.entries()) {
      if (!entry.open().isEmpty() || !entry.remarks().isEmpty()) {
        text.append(Printable.of("\"%s\": %s".formatted(entry.name(), entry.verdict())))
            .append('\n');
        entry.remarks().forEach(remark -> text.append(Printable.of(remark)).append('\n'));
        entry.open().forEach(finding -> text.append(finding.text()));
        text.append('\n');
      }
    }
    return text.append(report.needs()).append('\n').append(report.summary()).toString();
  }
}
