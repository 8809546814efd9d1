package dev.landfall.cli.internal.explain;

import dev.landfall.cli.internal.check.Finding;
import dev.landfall.cli.internal.check.MainFindings;
import dev.landfall.cli.internal.check.TopologyFindings;
import dev.landfall.cli.internal.program.CapturedMain;
import dev.landfall.cli.internal.program.UserProgram;
import dev.landfall.internal.launch.LaunchedTopology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What the page shows of one topology. */
record PageSection(Explanation topology, List<Finding> findings, Optional<RunResult> run) {
  /** The findings about main count for each of its topologies. */
  static PageSection of(CapturedMain captured, Explanation topology) {
    List<Finding> findings = new ArrayList<>(MainFindings.of(captured));
    findings.addAll(TopologyFindings.of(captured.program(), topology.plan()));
    findings.sort(Comparator.comparing(Finding::severity).reversed());
    return new PageSection(topology, findings, Optional.empty());
  }

  static PageSection of(UserProgram program, String engine, LaunchedTopology launch) {
    return new PageSection(
        Explanation.of(launch.plan()),
        TopologyFindings.of(program, launch.plan()),
        Optional.of(RunResult.of(engine, launch)));
  }

  Optional<TaskShares> shares(ExplainedEdge edge) {
    return run.map(each -> TaskShares.of(topology.plan(), edge, each.stats()));
  }

  List<Finding> findingsOf(String component) {
    return findings.stream()
        .filter(finding -> finding.component().equals(Optional.of(component)))
        .toList();
  }
}
