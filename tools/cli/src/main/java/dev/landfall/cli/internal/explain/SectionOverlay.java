package dev.landfall.cli.internal.explain;

import dev.landfall.cli.internal.check.Finding;
import dev.landfall.cli.internal.check.Finding.Severity;
import dev.landfall.cli.internal.report.NumberText;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The findings and counts of a section, with links to its tables. {@code prefix} starts the ids of
 * its elements.
 */
record SectionOverlay(PageSection section, String prefix) implements PictureOverlay {
  @Override
  public Optional<TaskShares> shares(ExplainedEdge edge) {
    return section.shares(edge);
  }

  @Override
  public String amount(TaskShares shares) {
    return NumberText.count(shares.total(), "tuple");
  }

  @Override
  public List<Note> notes(ExplainedComponent component) {
    return alerts(component)
        .map(Finding::code)
        .distinct()
        .map(code -> new Note(code, true))
        .toList();
  }

  @Override
  public Optional<String> mark(ExplainedComponent component) {
    return alerts(component)
        .map(Finding::severity)
        .max(Severity::compareTo)
        .map(severity -> severity.name().toLowerCase(Locale.ROOT));
  }

  @Override
  public String link(ExplainedComponent component) {
    return "#" + PageTables.rowId(prefix, component);
  }

  @Override
  public String link(ExplainedEdge edge) {
    return "#" + PageTables.rowId(prefix, edge);
  }

  private Stream<Finding> alerts(ExplainedComponent component) {
    return section.findingsOf(component.id()).stream()
        .filter(finding -> finding.severity() != Severity.NOTE);
  }
}
