package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.agent.Request;
import dev.landfall.conformance.internal.harness.Cluster;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 2: task ids under the Resource Aware Scheduler, which is a setting of the cluster. */
@Execution(ExecutionMode.CONCURRENT)
class SchedulerRules {
  private static final String STORM_YAML =
      """
      storm.scheduler: org.apache.storm.scheduler.resource.ResourceAwareScheduler
      """;

  /**
   * One way to ask for memory.
   *
   * @param ackers the number that Nimbus derives from it
   */
  private record Demand(int ackers, Map<String, Object> conf, Consumer<BoltDeclarer> bolt) {}

  /** Each has a spout of one task, and a bolt of two executors with four tasks. */
  private static final List<Demand> DEMANDS =
      List.of(
          new Demand(1, Map.of(), bolt -> {}),
          new Demand(2, Map.of(), bolt -> bolt.setMemoryLoad(256)),
          new Demand(1, Map.of(), bolt -> bolt.setMemoryLoad(128, 512)),
          new Demand(2, Map.of(Config.TOPOLOGY_WORKERS, 2), bolt -> {}),
          new Demand(
              3, Map.of(), bolt -> bolt.setMemoryLoad(64).addResource("onheap.memory.mb", 400)),
          new Demand(
              4, Map.of(Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB, 400), bolt -> {}),
          new Demand(2, Map.of(Config.TOPOLOGY_ACKER_RESOURCES_OFFHEAP_MEMORY_MB, 10), bolt -> {}),
          new Demand(
              6,
              Map.of(
                  Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB,
                  300,
                  Config.TOPOLOGY_RAS_ACKER_EXECUTORS_PER_WORKER,
                  2),
              bolt -> {}),
          new Demand(
              1, Map.of(Config.TOPOLOGY_MAX_TASK_PARALLELISM, 2), bolt -> bolt.setMemoryLoad(256)),
          new Demand(3, Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 3), bolt -> {}));

  @Rule(number = "2.7", title = "The Resource Aware Scheduler derives the ackers from memory")
  void ackersFromMemory(Cluster cluster) {
    // A submit to a cluster takes seconds, and differs only in how the conf gets there.
    List<Demand> demands = cluster.isRemote() ? DEMANDS.subList(1, 2) : DEMANDS;
    Trace trace =
        cluster.runAlone(
            0,
            STORM_YAML,
            run -> {
              for (Demand demand : demands) {
                TopologyBuilder builder = spoutOnly(new ProbeSpout("n"));
                demand
                    .bolt()
                    .accept(
                        builder
                            .setBolt("bolt", new ProbeBolt(), 2)
                            .setNumTasks(4)
                            .shuffleGrouping("spout"));
                String name = run.name() + "-" + DEMANDS.indexOf(demand);

                run.process()
                    .call(
                        Request.submit(
                            name,
                            demand.conf(),
                            builder.createTopology(),
                            new SubmitOptions(TopologyInitialStatus.INACTIVE)));
                run.journal()
                    .note(
                        "first task",
                        run.process()
                            .call(Request.fromNimbus(nimbus -> firstTaskOfBolt(nimbus, name))));
                run.process().call(Request.kill(name, 0));
              }
            });

    assertThat(trace.facts("first task"))
        .isEqualTo(demands.stream().map(demand -> Integer.toString(demand.ackers() + 1)).toList());
  }

  private static int firstTaskOfBolt(Nimbus.Iface nimbus, String name) throws TException {
    String id = nimbus.getTopologySummaryByName(name).get_id();
    return StormCommon.stormTaskInfo(
            nimbus.getUserTopology(id), Utils.parseJson(nimbus.getTopologyConf(id)))
        .entrySet()
        .stream()
        .filter(task -> task.getValue().equals("bolt"))
        .mapToInt(Map.Entry::getKey)
        .min()
        .orElseThrow();
  }
}
