package dev.landfall.cli.internal.fleet;

import dev.landfall.cli.internal.check.CheckVerdict;
import dev.landfall.cli.internal.check.Finding;
import dev.landfall.cli.internal.report.NumberText;
import dev.landfall.internal.secrets.Redaction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * One row of the report: a topology, or a program that has yielded none.
 *
 * @param problem why it has not been checked
 */
record FleetEntry(
    String name,
    String source,
    List<Finding> findings,
    int slots,
    int slotMegabytes,
    Optional<LiveTopology> live,
    Optional<String> problem) {
  static final String NOT_CHECKED = "not checked";

  /** The simplest and least busy go first, since a mistake there costs least. */
  static final Comparator<FleetEntry> MOVING_ORDER =
      Comparator.comparing((FleetEntry each) -> each.problem.isPresent())
          .thenComparing(each -> CheckVerdict.of(each.findings))
          .thenComparingInt(each -> each.open().size())
          .thenComparingInt(FleetEntry::slots)
          .thenComparingDouble(each -> each.live.map(LiveTopology::tuplesPerSecond).orElse(0.0))
          .thenComparing(FleetEntry::name);

  static FleetEntry notChecked(Candidate candidate, String problem) {
    return new FleetEntry(
        candidate.source(),
        candidate.source(),
        List.of(),
        0,
        0,
        candidate.live(),
        Optional.of(Redaction.forReport(problem)));
  }

  String verdict() {
    return problem.isPresent() ? NOT_CHECKED : CheckVerdict.of(findings).toString();
  }

  List<Finding> open() {
    return findings.stream().filter(Finding::isOpen).toList();
  }

  /** Returns what a reader must know beside its findings. */
  List<String> remarks() {
    List<String> remarks = new ArrayList<>(problem.stream().toList());
    live.ifPresent(
        storm -> {
          TaskIdComparison ids = storm.taskIds();
          ids.moved().entrySet().stream()
              .findFirst()
              .ifPresent(
                  first ->
                      remarks.add(
                          "The task ids of %s would differ: \"%s\" has %s on Storm, and would get %s. State that is named by task id would reach other tasks."
                              .formatted(
                                  NumberText.count(ids.moved().size(), "component"),
                                  first.getKey(),
                                  NumberText.range(
                                      storm.tasks().getOrDefault(first.getKey(), List.of(0))),
                                  NumberText.range(first.getValue()))));
          if (!ids.options().isEmpty()) {
            remarks.add(
                "For Storm's present workers and task ids, submit with: "
                    + String.join(" ", ids.options()));
          }
          ids.advice().ifPresent(remarks::add);
          if (!ids.rebalance().isEmpty()) {
            remarks.add(
                "For Storm's present executors, then run: landfall rebalance %s %s"
                    .formatted(name, String.join(" ", ids.rebalance())));
          }
        });
    return remarks;
  }
}
