package dev.landfall.internal.worker;

import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.Constants;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.NodeInfo;
import org.apache.storm.tuple.Fields;

/** The plan in the shapes that Storm's context classes take. */
final class TaskAssignment {

  /** Workers are a fact of the plan, so they all stand on one made-up supervisor. */
  static final String NODE = "landfall";

  final Map<Integer, String> taskToComponent = new HashMap<>();
  final Map<String, List<Integer>> componentToTasks = new HashMap<>();
  final Map<String, Map<String, Fields>> componentToFields = new HashMap<>();
  final Map<Integer, NodeInfo> taskToNodePort = new HashMap<>();
  final List<Integer> workerTasks = new ArrayList<>(List.of((int) Constants.SYSTEM_TASK_ID));
  final int port;

  TaskAssignment(Plan plan, int worker, int firstPort) {
    port = firstPort + worker;
    for (ExecutorSpec executor : plan.executors()) {
      componentToTasks
          .computeIfAbsent(executor.component(), unused -> new ArrayList<>())
          .addAll(executor.tasks());
      NodeInfo slot = new NodeInfo(NODE, Set.of((long) firstPort + executor.worker()));
      for (Integer task : executor.tasks()) {
        taskToComponent.put(task, executor.component());
        taskToNodePort.put(task, slot);
      }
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
}
