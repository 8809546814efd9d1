package dev.landfall.cli.internal.explain;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.check.Finding;
import dev.landfall.cli.internal.check.Finding.Severity;
import dev.landfall.cli.internal.explain.Card.Font;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.storm.utils.Utils;

/** One topology as SVG. Storm's own components, such as metrics consumers, are left out. */
final class Picture {
  private static final int MAX_FLOWS = 3;

  /** A wider picture scrolls, so that its text stays legible. */
  private static final double MIN_SCALE = 0.85;

  private static final double MAX_SCALE = 1.4;
  private static final double GROWS_TO_HEIGHT = 500;

  private final Section section;
  private final String prefix;
  private final List<Member> members;
  private final List<String> ids;
  private final List<Link> links;

  /** {@code prefix} starts the ids of the section's elements. */
  Picture(Section section, String prefix) {
    this.section = section;
    this.prefix = prefix;
    members =
        section.topology().members().stream().filter(each -> !Utils.isSystemId(each.id())).toList();
    ids = members.stream().map(Member::id).toList();
    links =
        section.topology().links().stream()
            .filter(link -> ids.contains(link.edge().from()) && ids.contains(link.edge().to()))
            .toList();
  }

  Tag figure() {
    return new Tag("figure").add(legend()).add(new Tag("div").styled("scrolls").add(draw()));
  }

  private Tag legend() {
    Tag legend = new Tag("figcaption").add(entry("spout", "spout")).add(entry("bolt", "bolt"));
    if (links.stream().anyMatch(Link::isControl)) {
      legend.add(entry("control", "markers only"));
    }
    if (links.stream().anyMatch(link -> link.edge().isFeedback())) {
      legend.add(entry("back", "closes a cycle"));
    }
    if (section.run().isPresent()) {
      legend
          .add(entry("bars", "tuples of one receiving task"))
          .add(entry("hot", "at least " + Shares.SKEW + "× its share"))
          .add(entry("even", "an even share"));
    }
    return legend.add(new Tag("details").styled("fit").add(Tag.of("summary", "Fit to window")));
  }

  private static Tag entry(String style, String text) {
    return new Tag("span").add(new Tag("i").styled(style)).text(text);
  }

  private Tag draw() {
    List<Card> cards = members.stream().map(this::card).toList();
    List<Layout.Arrow> arrows =
        links.stream()
            .map(
                link ->
                    new Layout.Arrow(
                        ids.indexOf(link.edge().from()),
                        ids.indexOf(link.edge().to()),
                        label(link)))
            .toList();
    Layout layout = Layout.of(cards, arrows);
    double growth = Math.max(1, Math.min(MAX_SCALE, GROWS_TO_HEIGHT / layout.height()));
    Tag svg =
        new Tag("svg")
            .with("aria-label", "The topology " + section.topology().name())
            .with("viewBox", "0 0 " + new Layout.Point(layout.width(), layout.height()))
            .with(
                "style",
                "max-width:%spx;min-width:%spx"
                    .formatted(
                        Tag.pixels(growth * layout.width()),
                        Tag.pixels(MIN_SCALE * layout.width())))
            .add(Tag.of("style", focusRules()));
    for (int i = 0; i < links.size(); i++) {
      svg.add(edge(links.get(i), arrows.get(i), layout.routes().get(i)));
    }
    for (int i = 0; i < members.size(); i++) {
      svg.add(node(i, cards.get(i), layout.nodes().get(i)));
    }
    return svg;
  }

  private Card card(Member member) {
    int tasks = member.tasks().size();
    int executors = member.executors().size();
    Card card =
        new Card(7)
            .line(Font.NAME, member.id())
            .line(Font.SMALL, (tasks == 1 ? "task " : "tasks ") + Words.range(member.tasks()));
    if (executors != tasks) {
      card.line(Font.SMALL, Words.count(executors, "executor"));
    }
    alerts(member).stream()
        .map(Finding::code)
        .distinct()
        .forEach(code -> card.line(Font.ALERT, code));
    return card;
  }

  private Card label(Link link) {
    Card card = new Card(3);
    List<Flow> flows = link.mainFlows();
    for (Flow flow : flows.subList(0, Math.min(MAX_FLOWS, flows.size()))) {
      String stream = flow.stream().id();
      if (link.isControl()) {
        card.line(Font.SMALL, stream);
      } else if (flows.size() == 1 && stream.equals(Utils.DEFAULT_STREAM_ID)) {
        card.line(Font.PLAIN, flow.groupingWords());
      } else {
        card.line(Font.SMALL, stream).line(Font.PLAIN, flow.groupingWords());
      }
    }
    if (flows.size() > MAX_FLOWS) {
      card.line(Font.SMALL, "and " + (flows.size() - MAX_FLOWS) + " more");
    }
    Optional<Shares> counted = section.shares(link).filter(shares -> !link.isControl());
    counted.ifPresent(
        shares -> {
          if (shares.tasks().size() > 1 && shares.total() > 0) {
            card.chart(shares);
          }
          card.line(Font.SMALL, Words.count(shares.total(), "tuple"));
          if (shares.isSkewed()) {
            card.line(Font.ALERT, shares.skewWords());
          }
        });
    return card;
  }

  private Tag node(int index, Card card, Layout.Box box) {
    Member member = members.get(index);
    String alert =
        alerts(member).stream()
            .map(Finding::severity)
            .max(Severity::compareTo)
            .map(severity -> " " + severity.name().toLowerCase(Locale.ROOT))
            .orElse("");
    return new Tag("a")
        .with("id", nodeId(index))
        .styled("node " + member.kind() + alert)
        .with("href", "#" + Tables.rowId(prefix, member))
        .add(Tag.of("title", member.id()))
        .add(card.draw(box, member.kind() == Member.Kind.SPOUT ? 20 : 5));
  }

  private Tag edge(Link link, Layout.Arrow arrow, Layout.Route route) {
    List<String> classes =
        new ArrayList<>(List.of("edge", nodeId(arrow.from()), nodeId(arrow.to())));
    if (link.isControl()) {
      classes.add("control");
    }
    if (link.edge().isFeedback()) {
      classes.add("back");
    }
    if (section.shares(link).filter(Shares::isSkewed).isPresent()) {
      classes.add("skewed");
    }
    return new Tag("a")
        .styled(String.join(" ", classes))
        .with("href", "#" + Tables.rowId(prefix, link))
        .add(
            Tag.of(
                "title",
                "%s to %s. Flink: %s. Beam: %s"
                    .formatted(
                        link.edge().from(),
                        link.edge().to(),
                        link.flinkPartitioner(),
                        link.beamWords())))
        .add(new Tag("path").styled("line").with("d", "M" + join(route.points())))
        .add(new Tag("path").styled("head").with("d", head(route.points())))
        .add(arrow.label().draw(route.label(), 4));
  }

  /** A triangle at the end of the line, in the direction of its last stretch. */
  private static String head(List<Layout.Point> points) {
    Layout.Point tip = points.get(points.size() - 1);
    Layout.Point before = points.get(points.size() - 2);
    double angle = Math.atan2(before.y() - tip.y(), before.x() - tip.x());
    return "M" + join(List.of(tip, beside(tip, angle - 0.42), beside(tip, angle + 0.42))) + "Z";
  }

  private static Layout.Point beside(Layout.Point tip, double angle) {
    return new Layout.Point(tip.x() + 10 * Math.cos(angle), tip.y() + 10 * Math.sin(angle));
  }

  private static String join(List<Layout.Point> points) {
    return points.stream().map(Layout.Point::toString).collect(joining("L"));
  }

  /** Pointing at a component fades the edges of the others, with no script. */
  private String focusRules() {
    StringBuilder rules = new StringBuilder();
    for (int i = 0; i < members.size(); i++) {
      rules.append(
          "svg:has(#%s:is(:hover,:focus-visible)) .edge:not(.%1$s){opacity:.15}"
              .formatted(nodeId(i)));
    }
    return rules.toString();
  }

  private List<Finding> alerts(Member member) {
    return section.findingsOf(member.id()).stream()
        .filter(finding -> finding.severity() != Severity.NOTE)
        .toList();
  }

  private String nodeId(int index) {
    return prefix + "-node" + index;
  }
}
