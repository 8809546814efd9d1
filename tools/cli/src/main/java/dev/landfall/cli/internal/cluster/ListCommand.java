package dev.landfall.cli.internal.cluster;

import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.report.Format;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.internal.health.Health;
import dev.landfall.internal.remote.RemoteCluster;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code landfall list}. */
@Command(name = "list", description = "Lists the cluster's topologies, with their health.")
final class ListCommand extends ClusterCommand {
  /** Scripts read Storm's columns, so the others come behind them. */
  private static final String ROW = "%-20s %-10s %-10s %-12s %-12s %-32s %-12s %-9s %s%n";

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  Format format = Format.TEXT;

  @Override
  void run(RemoteCluster.Client nimbus) throws TException {
    List<TopologySummary> all = nimbus.getTopologySummaries();
    if (format == Format.JSON) {
      CommandEnvironment.current()
          .reportOutput()
          .println(
              JSONValue.toJSONString(
                  Map.of("topologies", all.stream().map(ListCommand::fieldsOf).toList())));
    } else if (all.isEmpty()) {
      System.out.println("No topologies running.");
    } else {
      System.out.printf(
          ROW,
          "Topology_name",
          "Status",
          "Num_tasks",
          "Num_workers",
          "Uptime_secs",
          "Topology_Id",
          "Owner",
          "Restarts",
          "Health");
      System.out.println("-".repeat(131));
      all.forEach(ListCommand::print);
    }
  }

  private static void print(TopologySummary topology) {
    Health health = Health.in(topology);
    System.out.printf(
        ROW,
        Printable.of(topology.get_name()),
        topology.get_status(),
        topology.get_num_tasks(),
        health.running(),
        topology.get_uptime_secs(),
        Printable.of(topology.get_id()),
        topology.is_set_owner() ? Printable.of(topology.get_owner()) : "-",
        health.restarts(),
        health.condition());
  }

  private static Map<String, Object> fieldsOf(TopologySummary topology) {
    Health health = Health.in(topology);
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("name", topology.get_name());
    fields.put("id", topology.get_id());
    fields.put("status", topology.get_status());
    fields.put("health", health.condition().name());
    fields.put("tasks", topology.get_num_tasks());
    fields.put("workers", health.workers());
    fields.put("runningWorkers", health.running());
    fields.put("restarts", health.restarts());
    fields.put("uptimeSeconds", topology.get_uptime_secs());
    fields.put("owner", topology.get_owner());
    return fields;
  }
}
