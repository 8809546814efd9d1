package dev.landfall.cli.internal;

import dev.landfall.internal.launch.Engine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Storm's commands for the topologies of a cluster. */
final class TopologyCommands {
  static final List<Class<?>> ALL =
      List.of(
          ListAll.class,
          Kill.class,
          Deactivate.class,
          Activate.class,
          Rebalance.class,
          GetErrors.class);

  private static final String WAIT =
      "How long pending trees get to finish (default: the message timeout).";

  private TopologyCommands() {}

  private static int checkWait(int seconds) {
    if (seconds < 0) {
      throw Refusal.usage("The wait is " + seconds + ". Give it a number of seconds, 0 or more.");
    }
    return seconds;
  }

  private static Refusal notAlive(Nimbus.Iface nimbus, NotAliveException e) throws TException {
    return Refusal.failure(
        "Topology %s. The cluster runs %s."
            .formatted(
                e.get_msg(),
                nimbus.getTopologySummaries().stream().map(TopologySummary::get_name).toList()));
  }

  private abstract static class OnCluster implements Callable<Integer> {
    @Mixin ClusterOption cluster = new ClusterOption();
    @Mixin ConfOptions conf = new ConfOptions();

    abstract void run(Nimbus.Iface nimbus) throws TException;

    @Override
    public Integer call() throws IOException, TException {
      conf.install();
      Nimbus.Iface nimbus = cluster.connect(Utils.readStormConfig(), submission -> List.of());
      try {
        run(nimbus);
        return 0;
      } catch (NotAliveException e) {
        throw notAlive(nimbus, e);
      }
    }
  }

  private abstract static class OnTopology extends OnCluster {
    @Parameters(paramLabel = "NAME", description = "The topology's name.")
    String name = "";
  }

  @Command(name = "list", description = "Lists the cluster's topologies.")
  private static final class ListAll extends OnCluster {
    /** Scripts read Storm's columns. */
    private static final String ROW = "%-20s %-10s %-10s %-12s %-12s %-20s %s%n";

    @Override
    void run(Nimbus.Iface nimbus) throws TException {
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

  @Command(
      name = "kill",
      description =
          "Deactivates topologies, lets pending trees finish, and returns when they have stopped.")
  private static final class Kill extends OnCluster {
    private static final int MAX_UNANSWERED_POLLS = 25;

    @Parameters(paramLabel = "NAME", arity = "1..*", description = "The topologies' names.")
    List<String> names = new ArrayList<>();

    @Option(
        names = {"-w", "--wait-time-secs"},
        paramLabel = "SECONDS",
        description = WAIT)
    @Nullable Integer wait;

    @Option(
        names = {"-i", "--ignore-errors"},
        description = "Goes on after a name that is not alive.")
    boolean goesOn;

    @Override
    void run(Nimbus.Iface nimbus) throws TException {
      KillOptions options = new KillOptions();
      if (wait != null) {
        options.set_wait_secs(checkWait(wait));
      }
      List<TopologySummary> killed = new ArrayList<>();
      List<NotAliveException> errors = new ArrayList<>();
      for (Iterator<String> each = names.iterator();
          each.hasNext() && (goesOn || errors.isEmpty()); ) {
        String name = each.next();
        try {
          killed.add(nimbus.getTopologySummaryByName(name));
          nimbus.killTopologyWithOpts(name, options);
        } catch (NotAliveException e) {
          errors.add(e);
        }
      }
      try {
        for (TopologySummary each : killed) {
          awaitEnd(nimbus, each, options);
        }
      } catch (Engine.Unanswered e) {
        // A cluster in application mode ends with its job.
        System.err.println("landfall: The cluster has taken the kill, and no longer answers.");
      }
      if (!errors.isEmpty()) {
        throw errors.get(0);
      }
    }

    private static void awaitEnd(Nimbus.Iface nimbus, TopologySummary killed, KillOptions options)
        throws TException {
      for (int failures = 0; ; Utils.sleep(200)) {
        try {
          TopologySummary now = nimbus.getTopologySummaryByName(killed.get_name());
          if (!now.get_id().equals(killed.get_id())) {
            return;
          }
          if (!now.get_status().equals("KILLED")) {
            // A rebalance has put a new job in its place.
            nimbus.killTopologyWithOpts(killed.get_name(), options);
          }
          failures = 0;
        } catch (NotAliveException e) {
          return;
        } catch (Engine.Unanswered e) {
          if (++failures > MAX_UNANSWERED_POLLS) {
            throw e;
          }
        }
      }
    }
  }

  @Command(name = "deactivate", description = "Stops a topology's spouts from emitting.")
  private static final class Deactivate extends OnTopology {
    @Override
    void run(Nimbus.Iface nimbus) throws TException {
      nimbus.deactivate(name);
    }
  }

  @Command(name = "activate", description = "Lets a topology's spouts emit again.")
  private static final class Activate extends OnTopology {
    @Override
    void run(Nimbus.Iface nimbus) throws TException {
      nimbus.activate(name);
    }
  }

  @Command(
      name = "rebalance",
      description =
          "Starts a topology again with other numbers of workers and executors. Its id, task ids and key placement stay.")
  private static final class Rebalance extends OnTopology {
    @Option(
        names = {"-w", "--wait-time-secs"},
        paramLabel = "SECONDS",
        description = WAIT)
    @Nullable Integer wait;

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
    void run(Nimbus.Iface nimbus) throws TException {
      RebalanceOptions options = new RebalanceOptions();
      options.set_num_executors(executors);
      if (wait != null) {
        options.set_wait_secs(checkWait(wait));
      }
      if (workers != null) {
        options.set_num_workers(workers);
      }
      nimbus.rebalance(name, options);
    }
  }

  @Command(name = "get-errors", description = "Prints the latest error of each component, as JSON.")
  private static final class GetErrors extends OnTopology {
    @Override
    void run(Nimbus.Iface nimbus) throws TException {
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
