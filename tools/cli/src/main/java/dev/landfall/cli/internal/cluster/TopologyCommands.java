package dev.landfall.cli.internal.cluster;

import dev.landfall.internal.remote.RemoteCluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Storm's commands for the topologies of a cluster. */
public final class TopologyCommands {
  public static final List<Class<?>> ALL =
      List.of(
          ListAll.class,
          KillCommand.class,
          Deactivate.class,
          Activate.class,
          Rebalance.class,
          GetErrors.class);

  private TopologyCommands() {}

  private abstract static class OnTopology extends ClusterCommand {
    @Parameters(paramLabel = "NAME", description = "The topology's name.")
    String name = "";
  }

  @Command(name = "list", description = "Lists the cluster's topologies.")
  private static final class ListAll extends ClusterCommand {
    /** Scripts read Storm's columns. */
    private static final String ROW = "%-20s %-10s %-10s %-12s %-12s %-20s %s%n";

    @Override
    void run(RemoteCluster.Client nimbus) throws TException {
      List<TopologySummary> all = nimbus.getTopologySummaries();
      if (all.isEmpty()) {
        System.out.println("No topologies running.");
        return;
      }
      System.out.printf(
          ROW,
          "Topology_name",
          "Status",
          "Num_tasks",
          "Num_workers",
          "Uptime_secs",
          "Topology_Id",
          "Owner");
      System.out.println("-".repeat(96));
      all.forEach(
          each ->
              System.out.printf(
                  ROW,
                  each.get_name(),
                  each.get_status(),
                  each.get_num_tasks(),
                  each.get_num_workers(),
                  each.get_uptime_secs(),
                  each.get_id(),
                  each.get_owner()));
    }
  }

  @Command(name = "deactivate", description = "Stops a topology's spouts from emitting.")
  private static final class Deactivate extends OnTopology {
    @Override
    void run(RemoteCluster.Client nimbus) throws TException {
      nimbus.deactivate(name);
    }
  }

  @Command(name = "activate", description = "Lets a topology's spouts emit again.")
  private static final class Activate extends OnTopology {
    @Override
    void run(RemoteCluster.Client nimbus) throws TException {
      nimbus.activate(name);
    }
  }

  @Command(
      name = "rebalance",
      description =
          "Starts a topology again with other numbers of workers and executors. Its id, task ids and key placement stay.")
  private static final class Rebalance extends OnTopology {
    @Mixin WaitOption wait = new WaitOption();

    @Option(
        names = {"-n", "--num-workers"},
        paramLabel = "N",
        description = "The number of workers.")
    @Nullable Integer workers;

    @Option(
        names = {"-e", "--executors"},
        paramLabel = "COMPONENT=N",
        description = "A component's number of executors.")
    Map<String, Integer> executors = new HashMap<>();

    @Override
    void run(RemoteCluster.Client nimbus) throws TException {
      RebalanceOptions options = new RebalanceOptions();
      options.set_num_executors(executors);
      wait.seconds().ifPresent(options::set_wait_secs);
      if (workers != null) {
        options.set_num_workers(workers);
      }
      nimbus.rebalance(name, options);
    }
  }

  @Command(name = "get-errors", description = "Prints the latest error of each component, as JSON.")
  private static final class GetErrors extends OnTopology {
    @Override
    void run(RemoteCluster.Client nimbus) throws TException {
      Map<String, String> latest = new TreeMap<>();
      nimbus
          .getTopologyInfoByName(name)
          .get_errors()
          .forEach(
              (component, errors) ->
                  errors.stream()
                      .findFirst()
                      .ifPresent(error -> latest.put(component, error.get_error())));
      System.out.println(
          JSONValue.toJSONString(
              new TreeMap<>(Map.of("Topology Name", name, "Comp-Errors", latest))));
    }
  }
}
