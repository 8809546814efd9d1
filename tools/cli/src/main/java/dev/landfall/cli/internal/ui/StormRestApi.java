package dev.landfall.cli.internal.ui;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.landfall.cli.internal.http.Request;
import dev.landfall.cli.internal.http.Response;
import dev.landfall.internal.health.Health;
import dev.landfall.internal.health.WorkerHealth;
import dev.landfall.internal.metrics.Window;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.remote.RemoteCluster;
import dev.landfall.internal.secrets.Redaction;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.generated.ClusterSummary;
import org.apache.storm.generated.ComponentAggregateStats;
import org.apache.storm.generated.ComponentPageInfo;
import org.apache.storm.generated.ComponentType;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.SupervisorSummary;
import org.apache.storm.generated.TopologyPageInfo;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.VersionInfo;

/** Answers one read call of Storm UI's REST API, with Storm's field names. */
final class StormRestApi {
  private final RemoteCluster.Client nimbus;
  private final List<String> path;
  private final Window window;
  private final boolean includesSystem;

  StormRestApi(RemoteCluster.Client nimbus, Request request) {
    this.nimbus = nimbus;
    path = request.path();
    window = request.parameter("window").map(Window::labelled).orElse(Window.ALL_TIME);
    includesSystem = request.parameter("sys").filter(List.of("1", "true")::contains).isPresent();
  }

  Response answer() throws TException {
    if (is("cluster", "summary")) {
      return Response.json(200, cluster(nimbus.getClusterInfo()));
    }
    if (is("topology", "summary")) {
      return Response.json(
          200,
          new JsonFields()
              .with(
                  "topologies",
                  nimbus.getTopologySummaries().stream().map(StormRestApi::summary).toList())
              .with("schedulerDisplayResource", false));
    }
    if (is("topology", "*")) {
      return Response.json(200, topology(path.get(3)));
    }
    if (is("topology", "*", "component", "*")) {
      return Response.json(200, component(path.get(3), path.get(5)));
    }
    return Response.jsonError(
        404,
        "404 Not Found",
        "Landfall answers cluster/summary, topology/summary, topology/ID and topology/ID/component/ID, under /api/v1.");
  }

  private boolean is(String... call) {
    return path.size() == 2 + call.length
        && path.get(1).equals("v1")
        && IntStream.range(0, call.length)
            .allMatch(i -> call[i].equals("*") || call[i].equals(path.get(2 + i)));
  }

  private static JsonFields cluster(ClusterSummary cluster) {
    List<SupervisorSummary> machines = cluster.get_supervisors();
    int slots = machines.stream().mapToInt(SupervisorSummary::get_num_workers).sum();
    int used = machines.stream().mapToInt(SupervisorSummary::get_num_used_workers).sum();
    double memory = total(machines, Constants.COMMON_TOTAL_MEMORY_RESOURCE_NAME);
    double usedMemory = machines.stream().mapToDouble(SupervisorSummary::get_used_mem).sum();
    double cpu = total(machines, Constants.COMMON_CPU_RESOURCE_NAME);
    double usedCpu = machines.stream().mapToDouble(SupervisorSummary::get_used_cpu).sum();
    return new JsonFields()
        .with("user", null)
        .with("stormVersion", VersionInfo.getVersion())
        .with("supervisors", machines.size())
        .with("topologies", cluster.get_topologies_size())
        .with("slotsTotal", slots)
        .with("slotsUsed", used)
        .with("slotsFree", slots - used)
        .with(
            "executorsTotal",
            cluster.get_topologies().stream().mapToInt(TopologySummary::get_num_executors).sum())
        .with(
            "tasksTotal",
            cluster.get_topologies().stream().mapToInt(TopologySummary::get_num_tasks).sum())
        .with("schedulerDisplayResource", false)
        .with("totalMem", memory)
        .with("availMem", memory - usedMemory)
        .with("totalCpu", cpu)
        .with("availCpu", cpu - usedCpu)
        .withDecimal("memAssignedPercentUtil", memory == 0 ? 0 : 100 * usedMemory / memory)
        .withDecimal("cpuAssignedPercentUtil", cpu == 0 ? 0 : 100 * usedCpu / cpu);
  }

  private static double total(List<SupervisorSummary> machines, String resource) {
    return machines.stream()
        .mapToDouble(machine -> machine.get_total_resources().getOrDefault(resource, 0.0))
        .sum();
  }

  private static JsonFields summary(TopologySummary topology) {
    Health health = Health.in(topology);
    return new JsonFields()
        .withId("id", "encodedId", topology.get_id())
        .with("name", topology.get_name())
        .with("owner", topology.get_owner())
        .with("status", topology.get_status())
        .with("health", health.condition().name())
        .with("schedulerInfo", topology.get_sched_status())
        .withUptime(topology.get_uptime_secs())
        .with("tasksTotal", topology.get_num_tasks())
        .with("workersTotal", health.running())
        .with("executorsTotal", topology.get_num_executors())
        .with("replicationCount", 1)
        .with("stormVersion", VersionInfo.getVersion())
        .withNoResources(
            "requestedMemOnHeap",
            "requestedMemOffHeap",
            "requestedTotalMem",
            "requestedCpu",
            "assignedMemOnHeap",
            "assignedMemOffHeap",
            "assignedTotalMem",
            "assignedCpu");
  }

  private JsonFields topology(String id) throws TException {
    TopologyPageInfo page = nimbus.getTopologyPageInfo(id, window.label(), includesSystem);
    LiveTopology live = LiveTopology.read(nimbus, id);
    Map<String, Object> conf = Utils.parseJson(page.get_topology_conf());
    return summary(live.summary())
        .with("user", null)
        .withWindow(window, "windowHint")
        .with("msgTimeout", conf.get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS))
        .with("configuration", Redaction.ofConf(conf))
        .with("schedulerDisplayResource", false)
        .with("visualizationTable", List.of())
        .with("debug", false)
        .with("samplingPct", 10.0)
        .with(
            "topologyStats",
            Stream.of(Window.values())
                .map(each -> StormStats.ofTopology(page.get_topology_stats(), each))
                .toList())
        .with("workers", live.workers().stream().map(worker -> worker(live, worker)).toList())
        .with("spouts", components(page.get_id_to_spout_agg_stats(), "spoutId", "encodedSpoutId"))
        .with("bolts", components(page.get_id_to_bolt_agg_stats(), "boltId", "encodedBoltId"));
  }

  private static List<JsonFields> components(
      Map<String, ComponentAggregateStats> stats, String idField, String encodedField) {
    return new TreeMap<>(stats)
        .entrySet().stream()
            .map(
                each ->
                    StormStats.of(each.getValue())
                        .withId(idField, encodedField, each.getKey())
                        .with("executors", each.getValue().get_common_stats().get_num_executors())
                        .with("tasks", each.getValue().get_common_stats().get_num_tasks())
                        .withNoResources(
                            "requestedMemOnHeap", "requestedMemOffHeap", "requestedCpu")
                        .withAll(StormStats.ofLastError(each.getValue().get_last_error())))
            .toList();
  }

  private static JsonFields worker(LiveTopology topology, WorkerHealth worker) {
    List<ExecutorSpec> executors = topology.plan().executorsIn(worker.index());
    return new JsonFields()
        .with("supervisorId", worker.address().host())
        .with("host", worker.address().host())
        .with("port", worker.address().port())
        .with("topologyId", topology.id())
        .with("topologyName", topology.name())
        .with("executorsTotal", executors.size())
        .with(
            "componentNumTasks",
            executors.stream()
                .filter(each -> !Utils.isSystemId(each.component()))
                .collect(toMap(ExecutorSpec::component, each -> each.tasks().size(), Integer::sum)))
        .withUptime(worker.uptimeSeconds())
        .with("workerLogLink", "")
        .withNoResources("assignedMemOnHeap", "assignedMemOffHeap", "assignedCpu");
  }

  private JsonFields component(String topologyId, String id) throws TException {
    ComponentPageInfo page =
        nimbus.getComponentPageInfo(topologyId, id, window.label(), includesSystem);
    boolean isSpout = page.get_component_type() == ComponentType.SPOUT;
    Map<String, Integer> uptimes = new HashMap<>();
    nimbus
        .workersOf(topologyId)
        .forEach(
            worker ->
                uptimes.put(
                    worker.address().host() + ":" + worker.address().port(),
                    worker.uptimeSeconds()));
    JsonFields fields =
        new JsonFields()
            .with("user", null)
            .withId("id", "encodedId", id)
            .with("name", page.get_topology_name())
            .withId("topologyId", "encodedTopologyId", topologyId)
            .with("topologyStatus", page.get_topology_status())
            .with("componentType", isSpout ? "spout" : "bolt")
            .with("executors", page.get_num_executors())
            .with("tasks", page.get_num_tasks())
            .withWindow(window, "windowHint")
            .withNoResources("requestedMemOnHeap", "requestedMemOffHeap", "requestedCpu")
            .with("schedulerDisplayResource", false)
            .with("debug", false)
            .with("samplingPct", 10.0)
            .with("eventLogLink", "")
            .with("profilingAndDebuggingCapable", false)
            .with("profileActionEnabled", false)
            .with("profilerActive", List.of())
            .with(
                "componentErrors",
                page.get_errors().stream()
                    .sorted(Comparator.comparingInt(ErrorInfo::get_error_time_secs))
                    .map(error -> StormStats.ofError(error).with("error", error.get_error()))
                    .toList())
            .with(
                isSpout ? "spoutSummary" : "boltStats",
                Stream.of(Window.values())
                    .map(
                        each ->
                            StormStats.of(
                                    requireNonNull(page.get_window_to_stats().get(each.label())))
                                .withWindow(each, "windowPretty"))
                    .toList())
            .with(
                "outputStats",
                page.get_sid_to_output_stats().entrySet().stream()
                    .map(each -> StormStats.of(each.getValue()).with("stream", each.getKey()))
                    .toList())
            .with(
                "executorStats",
                page.get_exec_stats().stream()
                    .map(each -> StormStats.ofExecutor(each, uptimes))
                    .toList());
    return isSpout
        ? fields
        : fields.with(
            "inputStats",
            page.get_gsid_to_input_stats().entrySet().stream()
                .map(
                    each ->
                        StormStats.of(each.getValue())
                            .withId(
                                "component", "encodedComponentId", each.getKey().get_componentId())
                            .with("stream", each.getKey().get_streamId()))
                .toList());
  }
}
