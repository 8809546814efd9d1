package dev.landfall.flink.internal;

import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.BatchRecord;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.util.OutputTag;

/** Which executor a subtask hosts, and on which side outputs its batch records leave. */
sealed interface SubtaskWiring extends Serializable {
  ExecutorSpec executor(Plan plan, TaskInfo subtask);

  List<OutputTag<BatchRecord>> forward(Plan plan, BatchRecord record);

  OutputTag<BatchRecord> feedback(Plan plan, BatchRecord record);

  /** For {@link JobTranslator}. */
  record ByComponent(String component) implements SubtaskWiring {
    @Override
    public ExecutorSpec executor(Plan plan, TaskInfo subtask) {
      List<ExecutorSpec> executors = plan.component(component).executors();
      JobRequirements.requireParallelism(subtask, component, executors.size());
      return executors.get(subtask.getIndexOfThisSubtask());
    }

    @Override
    public List<OutputTag<BatchRecord>> forward(Plan plan, BatchRecord record) {
      return List.of(SideOutputs.forward(plan.edges().get(record.edge())));
    }

    @Override
    public OutputTag<BatchRecord> feedback(Plan plan, BatchRecord record) {
      return SideOutputs.feedback(plan.executorOf(record.task()).component());
    }
  }

  /** For {@link PinnedTranslator}. */
  record ByExecutor(ExecutorSpec spec) implements SubtaskWiring {
    @Override
    public ExecutorSpec executor(Plan plan, TaskInfo subtask) {
      return spec;
    }

    @Override
    public List<OutputTag<BatchRecord>> forward(Plan plan, BatchRecord record) {
      return record.receivers(plan).stream()
          .map(plan::executorOf)
          .filter(receiver -> receiver.worker() != spec.worker())
          .distinct()
          .map(SideOutputs::toExecutor)
          .toList();
    }

    @Override
    public OutputTag<BatchRecord> feedback(Plan plan, BatchRecord record) {
      return SideOutputs.feedbackToWorker(plan.executorOf(record.task()).worker());
    }
  }
}
