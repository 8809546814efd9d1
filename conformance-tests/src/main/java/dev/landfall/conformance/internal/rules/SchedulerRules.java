package dev.landfall.conformance.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.requests.Request;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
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
   * A CPU load that no supervisor can offer. Storm's supervisor exits if a topology is killed while
   * it fetches the topology's files, so these topologies must never be scheduled.
   */
  private static final int UNSCHEDULABLE_CPU = 100_000;

  /**
   * One way to ask for memory.
   *
   * @param ackers the number that Nimbus derives from it
   */
  private record MemoryRequest(int ackers, Map<String, Object> conf, Consumer<BoltDeclarer> bolt) {}

  /**
   * The topology of each request has a spout of one task, and a bolt of two executors with four
   * tasks.
   */
  private static final List<MemoryRequest> REQUESTS =
      List.of(
          new MemoryRequest(1, Map.of(), bolt -> {}),
          new MemoryRequest(2, Map.of(), bolt -> bolt.setMemoryLoad(256)),
          new MemoryRequest(1, Map.of(), bolt -> bolt.setMemoryLoad(128, 512)),
          new MemoryRequest(2, Map.of(Config.TOPOLOGY_WORKERS, 2), bolt -> {}),
          new MemoryRequest(3, Map.of(), bolt -> bolt.addResource("onheap.memory.mb", 400)),
          new MemoryRequest(
              4, Map.of(Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB, 400), bolt -> {}),
          new MemoryRequest(
              2, Map.of(Config.TOPOLOGY_ACKER_RESOURCES_OFFHEAP_MEMORY_MB, 10), bolt -> {}),
          new MemoryRequest(
              6,
              Map.of(
                  Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB,
                  300,
                  Config.TOPOLOGY_RAS_ACKER_EXECUTORS_PER_WORKER,
                  2),
              bolt -> {}),
          new MemoryRequest(
              1, Map.of(Config.TOPOLOGY_MAX_TASK_PARALLELISM, 2), bolt -> bolt.setMemoryLoad(256)),
          new MemoryRequest(3, Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 3), bolt -> {}));

  @Rule(number = "2.7", title = "The Resource Aware Scheduler derives the ackers from memory")
  void ackersFromMemory(EngineUnderTest engine) {
    // On a cluster one request is enough: a submit takes seconds there, and only the way in which
    // the conf arrives is different.
    List<MemoryRequest> requests = engine.isCluster() ? List.of() : REQUESTS;
    Trace trace =
        engine.runAlone(
            0,
            STORM_YAML,
            run -> {
              run.submit(topologyOf(REQUESTS.get(1), 10));
              run.await(4, "prepare");
              for (MemoryRequest request : requests) {
                String name = run.name() + "-" + requests.indexOf(request);
                run.process()
                    .call(
                        Request.submit(
                            name,
                            request.conf(),
                            topologyOf(request, UNSCHEDULABLE_CPU).createTopology(),
                            new SubmitOptions(TopologyInitialStatus.INACTIVE)));
                run.journal()
                    .note(
                        "ackers",
                        run.process().call(Request.fromNimbus(nimbus -> ackersOf(nimbus, name))));
                run.process().call(Request.kill(name, 0));
              }
            });

    assertThat(trace.of("bolt").tasks()).containsExactly(3, 4, 5, 6);
    assertThat(trace.facts("ackers"))
        .isEqualTo(requests.stream().map(request -> Integer.toString(request.ackers())).toList());
  }

  private static TopologyBuilder topologyOf(MemoryRequest request, int cpuPercent) {
    var builder = new TopologyBuilder();
    builder.setSpout("spout", new ProbeSpout("n")).setCPULoad(cpuPercent);
    request
        .bolt()
        .accept(
            builder.setBolt("bolt", new ProbeBolt(), 2).setNumTasks(4).shuffleGrouping("spout"));
    return builder;
  }

  private static @Nullable Object ackersOf(Nimbus.Iface nimbus, String name) throws TException {
    String id = nimbus.getTopologySummaryByName(name).get_id();
    return Utils.parseJson(nimbus.getTopologyConf(id)).get(Config.TOPOLOGY_ACKER_EXECUTORS);
  }
}
