package dev.landfall.cli.internal.explain;

import java.util.List;
import java.util.Optional;

/** What a page draws over a topology's structure: findings, the counts of a run, or live rates. */
public interface PictureOverlay {
  /** A line in a component's box. */
  record Note(String text, boolean isAlert) {}

  /** Is empty for all edges, or for none. */
  Optional<TaskShares> shares(ExplainedEdge edge);

  /** Says how much has passed an edge. */
  String amount(TaskShares shares);

  List<Note> notes(ExplainedComponent component);

  /** Returns the style that marks its box, if any: {@code warning} or {@code blocker}. */
  Optional<String> mark(ExplainedComponent component);

  String link(ExplainedComponent component);

  String link(ExplainedEdge edge);
}
