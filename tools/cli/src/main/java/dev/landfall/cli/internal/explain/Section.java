package dev.landfall.cli.internal.explain;

import dev.landfall.cli.internal.check.Finding;
import dev.landfall.cli.internal.check.Findings;
import dev.landfall.cli.internal.check.MainFindings;
import dev.landfall.cli.internal.program.Inspection;
import dev.landfall.cli.internal.program.UserProgram;
import dev.landfall.internal.launch.LaunchedTopology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What the page shows of one topology. */
record Section(Explanation topology, List<Finding> findings, Optional<Run> run) {
  /** The findings about main count for each of its topologies. */
  static Section of(Inspection inspection, Explanation topology) {
    List<Finding> findings = new ArrayList<>(MainFindings.of(inspection));
    findings.addAll(Findings.of(inspection.program(), topology.plan()));
    findings.sort(Comparator.comparing(Finding::severity).reversed());
    return new Section(topology, findings, Optional.empty());
  }

  static Section of(UserProgram program, String engine, LaunchedTopology launch) {
    return new Section(
        Explanation.of(launch.plan()),
        Findings.of(program, launch.plan()),
        Optional.of(Run.of(engine, launch)));
  }

  Optional<Shares> shares(Link link) {
    return run.map(each -> Shares.of(topology.plan(), link, each.stats()));
  }

  List<Finding> findingsOf(String component) {
    return findings.stream()
        .filter(finding -> finding.component().equals(Optional.of(component)))
        .toList();
  }
}
