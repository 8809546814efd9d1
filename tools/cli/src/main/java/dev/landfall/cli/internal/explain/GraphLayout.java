package dev.landfall.cli.internal.explain;

import dev.landfall.cli.internal.report.HtmlTag;
import dev.landfall.internal.workarounds.ContextLoader;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.CycleBreakingStrategy;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.NodePlacementStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.math.KVector;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.SizeConstraint;
import org.eclipse.elk.core.util.BasicProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkLabel;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.ElkShape;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/**
 * Where the layered algorithm of the Eclipse Layout Kernel puts a graph's nodes, edges and labels.
 * The lists are in the order in which those were given.
 */
record GraphLayout(double width, double height, List<Box> nodes, List<Route> routes) {
  /** The width that the page has for a picture, in pixels. */
  private static final double PAGE_WIDTH = 1200;

  record Point(double x, double y) {
    @Override
    public String toString() {
      return HtmlTag.pixels(x) + " " + HtmlTag.pixels(y);
    }
  }

  /** An edge between the nodes at those positions. */
  record Arrow(int from, int to, PictureBox label) {}

  record Route(List<Point> points, Box label) {}

  /**
   * The place of a {@link PictureBox}. A node may be larger than its content, to keep the ends of
   * its edges apart.
   */
  record Box(double x, double y, double width, double height) {}

  /**
   * Lays the graph out from left to right, or downwards if that saves scrolling sideways. An arrow
   * to an earlier node closes a cycle.
   */
  static GraphLayout of(List<PictureBox> nodes, List<Arrow> arrows) {
    // The kernel finds its options through the context's loader.
    try (ContextLoader unused = new ContextLoader(GraphLayout.class.getClassLoader())) {
      var unusedService = LayoutMetaDataService.getInstance();
      GraphLayout across = of(nodes, arrows, Direction.RIGHT);
      if (across.width <= PAGE_WIDTH) {
        return across;
      }
      GraphLayout down = of(nodes, arrows, Direction.DOWN);
      return down.width < across.width ? down : across;
    }
  }

  private static GraphLayout of(
      List<PictureBox> contents, List<Arrow> arrows, Direction direction) {
    ElkNode graph = ElkGraphUtil.createGraph();
    graph.setProperty(LayeredOptions.DIRECTION, direction);
    graph.setProperty(LayeredOptions.CYCLE_BREAKING_STRATEGY, CycleBreakingStrategy.MODEL_ORDER);
    graph.setProperty(
        LayeredOptions.NODE_PLACEMENT_STRATEGY, NodePlacementStrategy.NETWORK_SIMPLEX);
    graph.setProperty(LayeredOptions.SPACING_NODE_NODE, 16.0);
    graph.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 20.0);
    graph.setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 16.0);
    graph.setProperty(LayeredOptions.SPACING_NODE_SELF_LOOP, 24.0);
    List<ElkNode> nodes = new ArrayList<>();
    for (PictureBox content : contents) {
      ElkNode node = ElkGraphUtil.createNode(graph);
      node.setProperty(LayeredOptions.NODE_SIZE_CONSTRAINTS, SizeConstraint.minimumSizeWithPorts());
      node.setProperty(
          LayeredOptions.NODE_SIZE_MINIMUM, new KVector(content.width(), content.height()));
      nodes.add(node);
    }
    List<ElkEdge> edges = new ArrayList<>();
    for (Arrow arrow : arrows) {
      ElkEdge edge = ElkGraphUtil.createSimpleEdge(nodes.get(arrow.from()), nodes.get(arrow.to()));
      ElkLabel label = ElkGraphUtil.createLabel("The kernel skips a label without text", edge);
      label.setDimensions(arrow.label().width(), arrow.label().height());
      label.setProperty(LayeredOptions.EDGE_LABELS_INLINE, arrow.from() != arrow.to());
      edges.add(edge);
    }
    new LayeredLayoutProvider().layout(graph, new BasicProgressMonitor());
    return new GraphLayout(
        graph.getWidth(),
        graph.getHeight(),
        nodes.stream().map(GraphLayout::box).toList(),
        edges.stream().map(GraphLayout::route).toList());
  }

  private static Route route(ElkEdge edge) {
    ElkEdgeSection section = edge.getSections().get(0);
    List<Point> points = new ArrayList<>();
    points.add(new Point(section.getStartX(), section.getStartY()));
    section.getBendPoints().forEach(bend -> points.add(new Point(bend.getX(), bend.getY())));
    points.add(new Point(section.getEndX(), section.getEndY()));
    return new Route(points, box(edge.getLabels().get(0)));
  }

  private static Box box(ElkShape shape) {
    return new Box(shape.getX(), shape.getY(), shape.getWidth(), shape.getHeight());
  }
}
