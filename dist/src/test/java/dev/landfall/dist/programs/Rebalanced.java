package dev.landfall.dist.programs;

import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.NimbusClient;

/**
 * Submits a topology with two workers, and rebalances it to one. It returns once that has emitted.
 */
public final class Rebalanced {
  public static final String PASSWORD = "hunter2-of-the-shop";

  private Rebalanced() {}

  public static void main(String[] args) throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    builder.setBolt("stamp", new Clocked.Stamp()).setNumTasks(3).shuffleGrouping("words");
    StormSubmitter.submitTopology(
        "shop",
        Map.of(
            Config.TOPOLOGY_WORKERS,
            2,
            "db.password",
            PASSWORD,
            Config.TOPOLOGY_KRYO_REGISTER,
            List.of(Clocked.class.getName())),
        builder.createTopology());
    try (NimbusClient client = NimbusClient.Builder.withConf(Map.of()).build()) {
      // Storm's supervisor halts if an assignment changes while it downloads the topology.
      while (!isRunning(client.getClient())) {
        Thread.sleep(500);
      }
      String supervisor =
          client.getClient().getClusterInfo().get_supervisors().get(0).get_supervisor_id();
      var options = new RebalanceOptions();
      options.set_wait_secs(0);
      options.set_num_workers(1);
      options.put_to_num_executors("stamp", 2);
      client.getClient().rebalance("shop", options);
      // A request for a topology's info during its rebalance can put the old executors back into
      // Nimbus's cache, where they then stay. A request for the assignments cannot.
      while (assignedWorkers(client.getClient(), supervisor) != 1
          || !isSettled(client.getClient())) {
        Thread.sleep(500);
      }
    }
  }

  private static boolean isRunning(Nimbus.Iface nimbus) throws Exception {
    List<ExecutorSummary> executors = nimbus.getTopologyInfoByName("shop").get_executors();
    return !executors.isEmpty() && executors.stream().allMatch(ExecutorSummary::is_set_stats);
  }

  private static long assignedWorkers(Nimbus.Iface nimbus, String supervisor) throws Exception {
    return nimbus.getSupervisorAssignments(supervisor).get_storm_assignment().values().stream()
        .flatMap(assignment -> assignment.get_executor_node_port().values().stream())
        .distinct()
        .count();
  }

  private static boolean isSettled(Nimbus.Iface nimbus) throws Exception {
    List<ExecutorSummary> executors = nimbus.getTopologyInfoByName("shop").get_executors();
    return executors.stream().map(ExecutorSummary::get_port).distinct().count() == 1
        && executors.stream()
                .filter(each -> each.get_component_id().equals("stamp") && each.is_set_stats())
                .filter(
                    each ->
                        each.get_stats()
                                .get_emitted()
                                .getOrDefault("600", Map.of())
                                .getOrDefault("default", 0L)
                            > 0)
                .count()
            == 2;
  }
}
