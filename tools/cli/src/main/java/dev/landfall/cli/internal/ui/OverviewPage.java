package dev.landfall.cli.internal.ui;

import dev.landfall.cli.internal.report.HtmlTag;
import dev.landfall.cli.internal.report.NumberText;
import dev.landfall.internal.health.Health;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.storm.generated.ClusterSummary;
import org.apache.storm.generated.SupervisorSummary;
import org.apache.storm.generated.TopologySummary;

/** All topologies, the sick ones first. */
final class OverviewPage {
  private OverviewPage() {}

  static List<HtmlTag> of(ClusterSummary cluster) {
    List<TopologySummary> all = new ArrayList<>(cluster.get_topologies());
    all.sort(
        Comparator.comparing((TopologySummary each) -> Health.in(each).condition())
            .thenComparing(TopologySummary::get_name));
    Map<Health.Condition, Long> counts =
        all.stream()
            .collect(
                Collectors.groupingBy(
                    each -> Health.in(each).condition(), TreeMap::new, Collectors.counting()));
    List<SupervisorSummary> machines = cluster.get_supervisors();
    return List.of(
        Parts.header(
            "Topologies",
            counts.entrySet().stream()
                .map(count -> Parts.badge(count.getKey()).text(": " + count.getValue()))
                .toList(),
            "%s, %d of %s in use"
                .formatted(
                    NumberText.count(machines.size(), "TaskManager"),
                    machines.stream().mapToInt(SupervisorSummary::get_num_used_workers).sum(),
                    NumberText.count(
                        machines.stream().mapToInt(SupervisorSummary::get_num_workers).sum(),
                        "slot"))),
        all.isEmpty()
            ? HtmlTag.of("p", "No topology runs on this cluster. Submit one with landfall jar.")
                .styled("empty")
            : HtmlTag.table(
                "topologies figures-from-4",
                List.of("Topology", "Health", "Status", "Workers", "Restarts", "Tasks", "Uptime"),
                all.stream().map(OverviewPage::row).toList()));
  }

  private static HtmlTag row(TopologySummary topology) {
    Health health = Health.in(topology);
    boolean isSilent = health.condition() == Health.Condition.UNREACHABLE;
    return new HtmlTag("tr")
        .add(
            isSilent
                ? HtmlTag.of("td", topology.get_name()).styled("id")
                : Parts.linkCell(topology.get_name(), Parts.topologyLink(topology.get_id())))
        .add(new HtmlTag("td").add(Parts.badge(health.condition())))
        .add(HtmlTag.of("td", topology.get_status()))
        .add(
            isSilent
                ? Parts.numberCells("", "", "")
                : Parts.numberCells(
                    health.running() + " of " + health.workers(),
                    health.restarts(),
                    topology.get_num_tasks()))
        .add(Parts.numberCells(Parts.duration(topology.get_uptime_secs())));
  }
}
