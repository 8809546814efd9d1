package dev.landfall.internal.worker;

import static java.util.stream.Collectors.toMap;

import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.storm.Constants;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.NodeInfo;
import org.apache.storm.tuple.Fields;

/** The plan in the shapes that Storm's context classes take. */
final class TaskAssignment {

  final Map<Integer, String> taskToComponent = new HashMap<>();
  final Map<String, List<Integer>> componentToTasks = new HashMap<>();
  final Map<String, Map<String, Fields>> componentToFields = new HashMap<>();
  final AtomicReference<Map<Integer, NodeInfo>> taskToNodePort = new AtomicReference<>();
  final AtomicReference<Map<String, String>> nodeToHost = new AtomicReference<>();
  final List<Integer> workerTasks = new ArrayList<>(List.of((int) Constants.SYSTEM_TASK_ID));
  private final Plan plan;

  TaskAssignment(Plan plan, int worker) {
    this.plan = plan;
    for (ExecutorSpec executor : plan.executors()) {
      componentToTasks
          .computeIfAbsent(executor.component(), unused -> new ArrayList<>())
          .addAll(executor.tasks());
      executor.tasks().forEach(task -> taskToComponent.put(task, executor.component()));
      if (executor.worker() == worker) {
        workerTasks.addAll(executor.tasks());
      }
    }
    StormCommon.allComponents(plan.submission().systemTopology())
        .forEach(
            (id, component) -> {
              Map<String, Fields> fields = new HashMap<>();
              StormCommon.getComponentCommon(component)
                  .get_streams()
                  .forEach(
                      (stream, info) -> fields.put(stream, new Fields(info.get_output_fields())));
              componentToFields.put(id, fields);
            });
  }

  /** Takes the workers' addresses. Each host stands for one supervisor, which it names. */
  void locate(List<WorkerAddress> workers) {
    Map<Integer, NodeInfo> slots = new HashMap<>();
    for (ExecutorSpec executor : plan.executors()) {
      WorkerAddress address = workers.get(executor.worker());
      NodeInfo slot = new NodeInfo(address.host(), Set.of((long) address.port()));
      executor.tasks().forEach(task -> slots.put(task, slot));
    }
    nodeToHost.set(
        workers.stream()
            .map(WorkerAddress::host)
            .distinct()
            .collect(toMap(host -> host, host -> host)));
    taskToNodePort.set(slots);
  }
}
