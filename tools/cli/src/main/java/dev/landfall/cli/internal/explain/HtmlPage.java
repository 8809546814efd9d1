package dev.landfall.cli.internal.explain;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.check.CheckVerdict;
import dev.landfall.cli.internal.report.HtmlTag;
import dev.landfall.cli.internal.report.NumberText;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** The page of {@code --html}. It has no script, and its policy lets it load nothing. */
public final class HtmlPage {
  private static final String FRAME =
      """
      <!DOCTYPE html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      %s
      <style>
      %s</style>
      </head>
      %s
      </html>
      """;

  private HtmlPage() {}

  static String of(List<PageSection> sections) throws IOException {
    String names = sections.stream().map(each -> each.topology().name()).collect(joining(", "));
    HtmlTag body = new HtmlTag("body");
    for (int i = 0; i < sections.size(); i++) {
      body.add(section(sections.get(i), "t" + i));
    }
    return around(names, body);
  }

  public static String around(String title, HtmlTag body) throws IOException {
    return FRAME.formatted(
        HtmlTag.of("title", title + " - Landfall"), TopologyPicture.style(), body);
  }

  private static HtmlTag section(PageSection section, String prefix) {
    PageTables tables = new PageTables(section, prefix);
    HtmlTag all =
        new HtmlTag("section")
            .add(header(section, prefix))
            .add(
                new TopologyPicture(section.topology(), new SectionOverlay(section, prefix), prefix)
                    .figure());
    if (!section.topology().keys().isEmpty()) {
      all.add(HtmlTag.of("h2", "Keys"));
      section
          .topology()
          .keys()
          .forEach(key -> all.add(HtmlTag.of("p", key.sentence()).styled("key")));
    }
    return all.add(HtmlTag.of("h2", "Findings of check").with("id", prefix + "-findings"))
        .add(tables.findings())
        .add(HtmlTag.of("h2", "Edges"))
        .add(tables.edges())
        .add(HtmlTag.of("h2", "Components"))
        .add(tables.components());
  }

  private static HtmlTag header(PageSection section, String prefix) {
    CheckVerdict verdict = CheckVerdict.of(section.findings());
    HtmlTag header =
        new HtmlTag("header")
            .add(HtmlTag.of("h1", section.topology().name()))
            .add(
                HtmlTag.of("a", verdict.toString())
                    .styled("verdict badge " + verdict.name().toLowerCase(Locale.ROOT))
                    .with("href", "#" + prefix + "-findings"));
    section
        .run()
        .ifPresent(
            run ->
                header.add(
                    HtmlTag.of("span", run.description())
                        .styled(run.hasFailed() ? "run badge blocker" : "run badge")));
    List<ExplainedEdge> skewed =
        section.topology().edges().stream()
            .filter(edge -> section.shares(edge).filter(TaskShares::isSkewed).isPresent())
            .toList();
    if (!skewed.isEmpty()) {
      header.add(
          HtmlTag.of("a", NumberText.count(skewed.size(), "skewed edge"))
              .styled("badge skew")
              .with("href", "#" + PageTables.rowId(prefix, skewed.get(0))));
    }
    return header.add(HtmlTag.of("p", section.topology().size()).styled("quiet"));
  }
}
