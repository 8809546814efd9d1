package dev.landfall.cli.internal.fleet;

import dev.landfall.cli.internal.check.Finding;
import dev.landfall.cli.internal.explain.HtmlPage;
import dev.landfall.cli.internal.report.HtmlTag;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A {@link FleetReport} as a page that loads nothing. */
final class FleetPage {
  private FleetPage() {}

  static String of(FleetReport report) throws IOException {
    HtmlTag body =
        new HtmlTag("body")
            .add(
                new HtmlTag("header")
                    .add(HtmlTag.of("h1", "Fleet"))
                    .add(HtmlTag.of("p", report.summary()).styled("quiet")))
            .add(HtmlTag.of("p", report.needs()))
            .add(HtmlTag.of("h2", "The order to move them"))
            .add(overview(report));
    List<FleetReport.SharedCause> shared = report.sharedCauses();
    if (!shared.isEmpty()) {
      body.add(HtmlTag.of("h2", "Shared causes"))
          .add(
              HtmlTag.table(
                  "findings",
                  List.of("code", "topologies", "for example", "remedy"),
                  shared.stream()
                      .map(
                          each ->
                              row(
                                  each.code(),
                                  String.join(", ", each.topologies()),
                                  each.example(),
                                  each.remedy()))
                      .toList()));
    }
    for (int i = 0; i < report.entries().size(); i++) {
      body.add(details(report.entries().get(i)).with("id", "t" + i));
    }
    return HtmlPage.around("Fleet", body);
  }

  private static HtmlTag overview(FleetReport report) {
    List<List<String>> table = report.table();
    List<HtmlTag> rows = new ArrayList<>();
    for (int i = 0; i < report.entries().size(); i++) {
      FleetEntry entry = report.entries().get(i);
      List<String> cells = table.get(i + 1);
      rows.add(
          row(cells.get(0))
              .add(new HtmlTag("td").add(HtmlTag.of("a", entry.name()).with("href", "#t" + i)))
              .add(new HtmlTag("td").add(badge(entry)))
              .add(cells.stream().skip(3).map(cell -> HtmlTag.of("td", cell)).toList()));
    }
    return HtmlTag.table("fleet", table.get(0), rows);
  }

  private static HtmlTag details(FleetEntry entry) {
    HtmlTag all = new HtmlTag("div").add(HtmlTag.of("h2", entry.name() + " ").add(badge(entry)));
    entry.remarks().forEach(remark -> all.add(HtmlTag.of("p", remark)));
    if (!entry.open().isEmpty()) {
      all.add(findings(entry.open()));
    }
    List<Finding> rest = entry.findings().stream().filter(each -> !each.isOpen()).toList();
    return rest.isEmpty()
        ? all
        : all.add(
            new HtmlTag("details")
                .add(HtmlTag.of("summary", "Notes and accepted warnings: " + rest.size()))
                .add(findings(rest)));
  }

  private static HtmlTag findings(List<Finding> findings) {
    return HtmlTag.table(
        "findings",
        List.of("finding", "cause", "remedy"),
        findings.stream().map(each -> row(each.heading(), each.cause(), each.remedy())).toList());
  }

  private static HtmlTag badge(FleetEntry entry) {
    return HtmlTag.of("span", entry.verdict()).styled("badge " + entry.verdict().replace(' ', '_'));
  }

  private static HtmlTag row(String... cells) {
    return new HtmlTag("tr").add(Stream.of(cells).map(cell -> HtmlTag.of("td", cell)).toList());
  }
}
