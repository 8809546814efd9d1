package dev.landfall.cli.internal.explain;

import dev.landfall.cli.internal.check.Finding;
import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.metrics.RunStats;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The page's tables for one topology. They have in full what the picture cuts short. */
record Tables(Section section, String prefix) {
  /** The counts of more tasks are folded away. */
  private static final int OPEN_TASKS = 16;

  static String rowId(String prefix, Member member) {
    return prefix + "-component" + member.tasks().get(0);
  }

  static String rowId(String prefix, Link link) {
    return prefix + "-edge" + link.edge().index();
  }

  Tag findings() {
    return section.findings().isEmpty()
        ? Tag.of("p", "None.")
        : table(
            "findings",
            List.of("Severity", "Code", "Component", "Cause", "What to do"),
            section.findings().stream().map(Tables::row).toList());
  }

  Tag links() {
    List<String> heads =
        new ArrayList<>(
            List.of(
                "From", "To", "Stream and Storm grouping", "Flink partitioner", "Beam transform"));
    section.run().ifPresent(run -> heads.add("Tuples per task"));
    return table("edges", heads, section.topology().links().stream().map(this::row).toList());
  }

  Tag members() {
    List<String> heads =
        new ArrayList<>(List.of("Component", "Kind", "Tasks", "Executors", "Tasks by executor"));
    section.run().ifPresent(run -> heads.addAll(List.of("Received", "Emitted", "Acked", "Failed")));
    return table(
        "components", heads, section.topology().members().stream().map(this::row).toList());
  }

  private static Tag row(Finding finding) {
    String severity = finding.severity().name().toLowerCase(Locale.ROOT);
    return new Tag("tr")
        .add(new Tag("td").add(Tag.of("span", severity).styled("badge " + severity)))
        .add(Tag.of("td", finding.code()).styled("code"))
        .add(name(finding.component().orElse("")))
        .add(Tag.of("td", finding.cause()).styled("prose"))
        .add(Tag.of("td", finding.remedy()).styled("prose"));
  }

  private Tag row(Link link) {
    Tag flows = new Tag("td").styled("id");
    for (Flow flow : link.flows()) {
      flows.add(
          new Tag("div")
              .add(Tag.of("span", flow.stream().id() + " ").styled("quiet"))
              .text(flow.groupingWords()));
    }
    Tag row =
        new Tag("tr")
            .with("id", rowId(prefix, link))
            .add(name(link.edge().from()))
            .add(name(link.edge().to()))
            .add(flows)
            .add(name(link.flinkPartitioner()))
            .add(name(link.beamWords()));
    section.shares(link).ifPresent(shares -> row.add(new Tag("td").add(bars(link, shares))));
    return row;
  }

  private static Tag bars(Link link, Shares shares) {
    Tag summary =
        Tag.of("summary", Words.count(shares.total(), link.isControl() ? "marker" : "tuple"));
    if (shares.isSkewed()) {
      summary.text(", ").add(Tag.of("strong", shares.skewWords() + " its share"));
    }
    Tag details = new Tag("details");
    if (shares.tasks().size() <= OPEN_TASKS) {
      details.with("open", "");
    }
    return details
        .add(summary)
        .add(IntStream.range(0, shares.tasks().size()).mapToObj(i -> bar(shares, i)).toList());
  }

  private static Tag bar(Shares shares, int index) {
    long tuples = shares.tuples().get(index);
    String width = Tag.pixels(100.0 * tuples / Math.max(1, shares.most()));
    return new Tag("div")
        .styled(shares.isHot(tuples) ? "share hot" : "share")
        .add(Tag.of("span", "task " + shares.tasks().get(index)))
        .add(new Tag("span").add(new Tag("i").with("style", "width:" + width + "%")))
        .add(Tag.of("span", Words.number(tuples)));
  }

  private Tag row(Member member) {
    Tag places = new Tag("td").styled("id");
    member
        .placement()
        .forEach(
            (worker, tasks) ->
                places.add(
                    new Tag("div")
                        .add(Tag.of("span", "worker " + worker + " ").styled("quiet"))
                        .text(tasks)));
    Tag row =
        new Tag("tr")
            .with("id", rowId(prefix, member))
            .add(name(member.id()))
            .add(Tag.of("td", member.kind().toString()))
            .add(Tag.of("td", Words.range(member.tasks())).styled("code"))
            .add(Tag.of("td", String.valueOf(member.executors().size())))
            .add(places);
    section.run().ifPresent(run -> row.add(counts(member, run.stats())));
    return row;
  }

  private static List<Tag> counts(Member member, RunStats stats) {
    Counts counts = stats.total(member.tasks());
    return LongStream.of(counts.received, counts.emitted, counts.acked, counts.failed)
        .mapToObj(count -> Tag.of("td", member.runs() ? Words.number(count) : ""))
        .toList();
  }

  private static Tag name(String text) {
    return Tag.of("td", text).styled("id");
  }

  private static Tag table(String kind, List<String> heads, List<Tag> rows) {
    Tag head = new Tag("tr").add(heads.stream().map(each -> Tag.of("th", each)).toList());
    return new Tag("div")
        .styled("scrolls")
        .add(
            new Tag("table")
                .styled(kind)
                .add(new Tag("thead").add(head))
                .add(new Tag("tbody").add(rows)));
  }
}
