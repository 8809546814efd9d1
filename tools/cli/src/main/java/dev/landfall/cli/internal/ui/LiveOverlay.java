package dev.landfall.cli.internal.ui;

import dev.landfall.cli.internal.explain.ExplainedComponent;
import dev.landfall.cli.internal.explain.ExplainedEdge;
import dev.landfall.cli.internal.explain.PictureOverlay;
import dev.landfall.cli.internal.explain.TaskShares;
import dev.landfall.internal.health.TaskActivity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.utils.Time;

/** Draws the rates of the last seconds over a topology's picture. */
final class LiveOverlay implements PictureOverlay {
  /** Shares are whole tuples, so they are of about the span that the rates were measured over. */
  private static final int SECONDS = 5;

  private static final int SECONDS_OF_A_RECENT_ERROR = 60;

  private final LiveTopology topology;
  private final Optional<String> bottleneck;

  LiveOverlay(LiveTopology topology) {
    this.topology = topology;
    bottleneck = topology.bottleneck();
  }

  @Override
  public Optional<TaskShares> shares(ExplainedEdge edge) {
    Map<Integer, Double> rates = new HashMap<>();
    topology
        .ratesOf(topology.plan().component(edge.planned().to()).tasks())
        .tasks()
        .forEach(
            task ->
                rates.put(
                    task.task(), task.executedFrom().getOrDefault(edge.planned().from(), 0.0)));
    return Optional.of(
        TaskShares.of(
            topology.plan(), edge, task -> Math.round(SECONDS * rates.getOrDefault(task, 0.0))));
  }

  @Override
  public String amount(TaskShares shares) {
    return Parts.rate((double) shares.total() / SECONDS);
  }

  @Override
  public List<Note> notes(ExplainedComponent component) {
    Rates rates = topology.ratesOf(component.tasks());
    List<Note> notes = new ArrayList<>();
    if (!rates.tasks().isEmpty()) {
      boolean isSpout = component.kind() == ExplainedComponent.Kind.SPOUT;
      notes.add(
          new Note(
              isSpout
                  ? "acked " + Parts.rate(rates.sum(TaskActivity::acked))
                  : "capacity " + Parts.percent(rates.capacity()),
              false));
      notes.add(new Note(Parts.millis(rates.latencyMillis()), false));
    }
    if (rates.sum(TaskActivity::failed) > 0) {
      notes.add(new Note("failed " + Parts.rate(rates.sum(TaskActivity::failed)), true));
    }
    if (hasRecentError(component)) {
      notes.add(new Note("errors", true));
    }
    if (isBottleneck(component)) {
      notes.add(new Note("bottleneck", true));
    }
    return notes;
  }

  @Override
  public Optional<String> mark(ExplainedComponent component) {
    return hasRecentError(component)
        ? Optional.of("blocker")
        : Optional.of("warning").filter(unused -> isBottleneck(component));
  }

  @Override
  public String link(ExplainedComponent component) {
    return Parts.componentLink(topology.id(), component.id());
  }

  @Override
  public String link(ExplainedEdge edge) {
    return Parts.componentLink(topology.id(), edge.planned().to());
  }

  private boolean isBottleneck(ExplainedComponent component) {
    return bottleneck.equals(Optional.of(component.id()));
  }

  private boolean hasRecentError(ExplainedComponent component) {
    return topology.errorsOf(component.id()).stream()
        .anyMatch(
            problem ->
                Time.deltaSecs(problem.error().get_error_time_secs()) < SECONDS_OF_A_RECENT_ERROR);
  }
}
