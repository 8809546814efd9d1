package dev.landfall.cli.internal.explain;

import dev.landfall.cli.internal.check.Finding;
import dev.landfall.cli.internal.report.HtmlTag;
import dev.landfall.cli.internal.report.NumberText;
import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.metrics.RunStats;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The page's tables for one topology. They have in full what the picture cuts short. */
record PageTables(PageSection section, String prefix) {
  /** If an edge has more receiving tasks than this, their counts start folded. */
  private static final int OPEN_TASKS = 16;

  static String rowId(String prefix, ExplainedComponent component) {
    return prefix + "-component" + component.tasks().get(0);
  }

  static String rowId(String prefix, ExplainedEdge edge) {
    return prefix + "-edge" + edge.planned().index();
  }

  HtmlTag findings() {
    return section.findings().isEmpty()
        ? HtmlTag.of("p", "None.")
        : HtmlTag.table(
            "findings",
            List.of("Severity", "Code", "Component", "Cause", "What to do"),
            section.findings().stream().map(PageTables::row).toList());
  }

  HtmlTag edges() {
    List<String> heads =
        new ArrayList<>(
            List.of(
                "From", "To", "Stream and Storm grouping", "Flink partitioner", "Beam transform"));
    section.run().ifPresent(run -> heads.add("Tuples per task"));
    return HtmlTag.table(
        "edges", heads, section.topology().edges().stream().map(this::row).toList());
  }

  HtmlTag components() {
    List<String> heads =
        new ArrayList<>(List.of("Component", "Kind", "Tasks", "Executors", "Tasks by executor"));
    section.run().ifPresent(run -> heads.addAll(List.of("Received", "Emitted", "Acked", "Failed")));
    return HtmlTag.table(
        "components", heads, section.topology().components().stream().map(this::row).toList());
  }

  private static HtmlTag row(Finding finding) {
    String severity = finding.severity().name().toLowerCase(Locale.ROOT);
    return new HtmlTag("tr")
        .add(new HtmlTag("td").add(HtmlTag.of("span", severity).styled("badge " + severity)))
        .add(HtmlTag.of("td", finding.code()).styled("code"))
        .add(name(finding.component().orElse("")))
        .add(HtmlTag.of("td", finding.cause()).styled("prose"))
        .add(HtmlTag.of("td", finding.remedy()).styled("prose"));
  }

  private HtmlTag row(ExplainedEdge edge) {
    HtmlTag subscriptions = new HtmlTag("td").styled("id");
    for (ExplainedSubscription subscription : edge.subscriptions()) {
      subscriptions.add(
          new HtmlTag("div")
              .add(HtmlTag.of("span", subscription.stream().id() + " ").styled("quiet"))
              .text(subscription.groupingText()));
    }
    HtmlTag row =
        new HtmlTag("tr")
            .with("id", rowId(prefix, edge))
            .add(name(edge.planned().from()))
            .add(name(edge.planned().to()))
            .add(subscriptions)
            .add(name(edge.flinkPartitioner()))
            .add(name(edge.beamText()));
    section.shares(edge).ifPresent(shares -> row.add(new HtmlTag("td").add(bars(edge, shares))));
    return row;
  }

  private static HtmlTag bars(ExplainedEdge edge, TaskShares shares) {
    HtmlTag summary =
        HtmlTag.of(
            "summary", NumberText.count(shares.total(), edge.isControl() ? "marker" : "tuple"));
    if (shares.isSkewed()) {
      summary.text(", ").add(HtmlTag.of("strong", shares.skewText() + " its share"));
    }
    HtmlTag details = new HtmlTag("details");
    if (shares.tasks().size() <= OPEN_TASKS) {
      details.with("open", "");
    }
    return details
        .add(summary)
        .add(IntStream.range(0, shares.tasks().size()).mapToObj(i -> bar(shares, i)).toList());
  }

  private static HtmlTag bar(TaskShares shares, int index) {
    long tuples = shares.tuples().get(index);
    String width = HtmlTag.pixels(100.0 * tuples / Math.max(1, shares.most()));
    return new HtmlTag("div")
        .styled(shares.isHot(tuples) ? "share hot" : "share")
        .add(HtmlTag.of("span", "task " + shares.tasks().get(index)))
        .add(new HtmlTag("span").add(new HtmlTag("i").with("style", "width:" + width + "%")))
        .add(HtmlTag.of("span", NumberText.number(tuples)));
  }

  private HtmlTag row(ExplainedComponent component) {
    HtmlTag places = new HtmlTag("td").styled("id");
    component
        .placement()
        .forEach(
            (worker, tasks) ->
                places.add(
                    new HtmlTag("div")
                        .add(HtmlTag.of("span", "worker " + worker + " ").styled("quiet"))
                        .text(tasks)));
    HtmlTag row =
        new HtmlTag("tr")
            .with("id", rowId(prefix, component))
            .add(name(component.id()))
            .add(HtmlTag.of("td", component.kind().toString()))
            .add(HtmlTag.of("td", NumberText.range(component.tasks())).styled("code"))
            .add(HtmlTag.of("td", String.valueOf(component.executors().size())))
            .add(places);
    section.run().ifPresent(run -> row.add(counts(component, run.stats())));
    return row;
  }

  private static List<HtmlTag> counts(ExplainedComponent component, RunStats stats) {
    Counts counts = stats.total(component.tasks());
    return LongStream.of(counts.received, counts.emitted, counts.acked, counts.failed)
        .mapToObj(count -> HtmlTag.of("td", component.runs() ? NumberText.number(count) : ""))
        .toList();
  }

  private static HtmlTag name(String text) {
    return HtmlTag.of("td", text).styled("id");
  }
}
