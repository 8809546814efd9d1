package dev.landfall.cli.internal.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.explain.PictureBox.Font;
import dev.landfall.cli.internal.report.HtmlTag;
import dev.landfall.cli.internal.report.NumberText;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.storm.utils.Utils;

/** One topology as SVG. Storm's own components, such as metrics consumers, are left out. */
public final class TopologyPicture {
  private static final int MAX_SUBSCRIPTIONS = 3;

  /** A wider picture scrolls, so that its text stays legible. */
  private static final double MIN_SCALE = 0.85;

  private static final double MAX_SCALE = 1.4;
  private static final double GROWS_TO_HEIGHT = 500;

  private final Explanation topology;
  private final PictureOverlay overlay;
  private final String prefix;
  private final List<ExplainedComponent> components;
  private final List<String> ids;
  private final List<ExplainedEdge> edges;

  /** {@code prefix} starts the ids of the section's elements. */
  public TopologyPicture(Explanation topology, PictureOverlay overlay, String prefix) {
    this.topology = topology;
    this.overlay = overlay;
    this.prefix = prefix;
    components =
        topology.components().stream().filter(each -> !Utils.isSystemId(each.id())).toList();
    ids = components.stream().map(ExplainedComponent::id).toList();
    edges =
        topology.edges().stream()
            .filter(
                edge -> ids.contains(edge.planned().from()) && ids.contains(edge.planned().to()))
            .toList();
  }

  /** Returns the style sheet of the picture, and of the page around it. */
  public static String style() throws IOException {
    try (InputStream style =
        requireNonNull(TopologyPicture.class.getResourceAsStream("page.css"))) {
      return new String(style.readAllBytes(), UTF_8);
    }
  }

  public HtmlTag figure() {
    return new HtmlTag("figure")
        .add(legend())
        .add(new HtmlTag("div").styled("scrolls").add(draw()));
  }

  private HtmlTag legend() {
    HtmlTag legend =
        new HtmlTag("figcaption").add(entry("spout", "spout")).add(entry("bolt", "bolt"));
    if (edges.stream().anyMatch(ExplainedEdge::isControl)) {
      legend.add(entry("control", "markers only"));
    }
    if (edges.stream().anyMatch(edge -> edge.planned().isFeedback())) {
      legend.add(entry("back", "closes a cycle"));
    }
    if (edges.stream().anyMatch(edge -> overlay.shares(edge).isPresent())) {
      legend
          .add(entry("bars", "tuples of one receiving task"))
          .add(entry("hot", "at least " + TaskShares.SKEW + "× its share"))
          .add(entry("even", "an even share"));
    }
    return legend.add(
        new HtmlTag("details").styled("fit").add(HtmlTag.of("summary", "Fit to window")));
  }

  private static HtmlTag entry(String style, String text) {
    return new HtmlTag("span").add(new HtmlTag("i").styled(style)).text(text);
  }

  private HtmlTag draw() {
    List<PictureBox> contents = components.stream().map(this::content).toList();
    List<GraphLayout.Arrow> arrows =
        edges.stream()
            .map(
                edge ->
                    new GraphLayout.Arrow(
                        ids.indexOf(edge.planned().from()),
                        ids.indexOf(edge.planned().to()),
                        label(edge)))
            .toList();
    GraphLayout layout = GraphLayout.of(contents, arrows);
    double growth = Math.max(1, Math.min(MAX_SCALE, GROWS_TO_HEIGHT / layout.height()));
    HtmlTag svg =
        new HtmlTag("svg")
            .with("aria-label", "The topology " + topology.name())
            .with("viewBox", "0 0 " + new GraphLayout.Point(layout.width(), layout.height()))
            .with(
                "style",
                "max-width:%spx;min-width:%spx"
                    .formatted(
                        HtmlTag.pixels(growth * layout.width()),
                        HtmlTag.pixels(MIN_SCALE * layout.width())))
            .add(HtmlTag.of("style", focusRules()));
    for (int i = 0; i < edges.size(); i++) {
      svg.add(edge(edges.get(i), arrows.get(i), layout.routes().get(i)));
    }
    for (int i = 0; i < components.size(); i++) {
      svg.add(node(i, contents.get(i), layout.nodes().get(i)));
    }
    return svg;
  }

  private PictureBox content(ExplainedComponent component) {
    int tasks = component.tasks().size();
    int executors = component.executors().size();
    PictureBox content =
        new PictureBox(7)
            .line(Font.NAME, component.id())
            .line(
                Font.SMALL,
                (tasks == 1 ? "task " : "tasks ") + NumberText.range(component.tasks()));
    if (executors != tasks) {
      content.line(Font.SMALL, NumberText.count(executors, "executor"));
    }
    overlay
        .notes(component)
        .forEach(note -> content.line(note.isAlert() ? Font.ALERT : Font.PLAIN, note.text()));
    return content;
  }

  private PictureBox label(ExplainedEdge edge) {
    PictureBox content = new PictureBox(3);
    List<ExplainedSubscription> subscriptions = edge.mainSubscriptions();
    for (ExplainedSubscription subscription :
        subscriptions.subList(0, Math.min(MAX_SUBSCRIPTIONS, subscriptions.size()))) {
      String stream = subscription.stream().id();
      if (edge.isControl()) {
        content.line(Font.SMALL, stream);
      } else if (subscriptions.size() == 1 && stream.equals(Utils.DEFAULT_STREAM_ID)) {
        content.line(Font.PLAIN, subscription.groupingText());
      } else {
        content.line(Font.SMALL, stream).line(Font.PLAIN, subscription.groupingText());
      }
    }
    if (subscriptions.size() > MAX_SUBSCRIPTIONS) {
      content.line(Font.SMALL, "and " + (subscriptions.size() - MAX_SUBSCRIPTIONS) + " more");
    }
    Optional<TaskShares> counted = overlay.shares(edge).filter(shares -> !edge.isControl());
    counted.ifPresent(
        shares -> {
          if (shares.tasks().size() > 1 && shares.total() > 0) {
            content.chart(shares);
          }
          content.line(Font.SMALL, overlay.amount(shares));
          if (shares.isSkewed()) {
            content.line(Font.ALERT, shares.skewText());
          }
        });
    return content;
  }

  private HtmlTag node(int index, PictureBox content, GraphLayout.Box box) {
    ExplainedComponent component = components.get(index);
    String alert = overlay.mark(component).map(style -> " " + style).orElse("");
    return new HtmlTag("a")
        .with("id", nodeId(index))
        .styled("node " + component.kind() + alert)
        .with("href", overlay.link(component))
        .add(HtmlTag.of("title", component.id()))
        .add(content.draw(box, component.kind() == ExplainedComponent.Kind.SPOUT ? 20 : 5));
  }

  private HtmlTag edge(ExplainedEdge edge, GraphLayout.Arrow arrow, GraphLayout.Route route) {
    List<String> classes =
        new ArrayList<>(List.of("edge", nodeId(arrow.from()), nodeId(arrow.to())));
    if (edge.isControl()) {
      classes.add("control");
    }
    if (edge.planned().isFeedback()) {
      classes.add("back");
    }
    if (overlay.shares(edge).filter(TaskShares::isSkewed).isPresent()) {
      classes.add("skewed");
    }
    return new HtmlTag("a")
        .styled(String.join(" ", classes))
        .with("href", overlay.link(edge))
        .add(
            HtmlTag.of(
                "title",
                "%s to %s. Flink: %s. Beam: %s"
                    .formatted(
                        edge.planned().from(),
                        edge.planned().to(),
                        edge.flinkPartitioner(),
                        edge.beamText())))
        .add(new HtmlTag("path").styled("line").with("d", "M" + join(route.points())))
        .add(new HtmlTag("path").styled("head").with("d", head(route.points())))
        .add(arrow.label().draw(route.label(), 4));
  }

  /** A triangle at the end of the line, in the direction of its last stretch. */
  private static String head(List<GraphLayout.Point> points) {
    GraphLayout.Point tip = points.get(points.size() - 1);
    GraphLayout.Point before = points.get(points.size() - 2);
    double angle = Math.atan2(before.y() - tip.y(), before.x() - tip.x());
    return "M" + join(List.of(tip, beside(tip, angle - 0.42), beside(tip, angle + 0.42))) + "Z";
  }

  private static GraphLayout.Point beside(GraphLayout.Point tip, double angle) {
    return new GraphLayout.Point(tip.x() + 10 * Math.cos(angle), tip.y() + 10 * Math.sin(angle));
  }

  private static String join(List<GraphLayout.Point> points) {
    return points.stream().map(GraphLayout.Point::toString).collect(joining("L"));
  }

  /** Pointing at a component fades the edges of the others, with no script. */
  private String focusRules() {
    StringBuilder rules = new StringBuilder();
    for (int i = 0; i < components.size(); i++) {
      rules.append(
          "svg:has(#%s:is(:hover,:focus-visible)) .edge:not(.%1$s){opacity:.15}"
              .formatted(nodeId(i)));
    }
    return rules.toString();
  }

  private String nodeId(int index) {
    return prefix + "-node" + index;
  }
}
