package dev.landfall.flink.internal;

import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.Parcel;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.util.OutputTag;

/** Which executor a subtask hosts, and on which side outputs its parcels leave. */
sealed interface Wiring extends Serializable {
  ExecutorSpec executor(Plan plan, TaskInfo subtask);

  List<OutputTag<Parcel>> forward(Plan plan, Parcel parcel);

  OutputTag<Parcel> back(Plan plan, Parcel parcel);

  /** For {@link Translator}. */
  record Spread(String component) implements Wiring {
    @Override
    public ExecutorSpec executor(Plan plan, TaskInfo subtask) {
      List<ExecutorSpec> executors = plan.component(component).executors();
      JobRequirements.requireParallelism(subtask, component, executors.size());
      return executors.get(subtask.getIndexOfThisSubtask());
    }

    @Override
    public List<OutputTag<Parcel>> forward(Plan plan, Parcel parcel) {
      return List.of(Outputs.forward(plan.edges().get(parcel.edge())));
    }

    @Override
    public OutputTag<Parcel> back(Plan plan, Parcel parcel) {
      return Outputs.back(plan.executorOf(parcel.task()).component());
    }
  }

  /** For {@link PinnedTranslator}. */
  record Pinned(ExecutorSpec spec) implements Wiring {
    @Override
    public ExecutorSpec executor(Plan plan, TaskInfo subtask) {
      return spec;
    }

    @Override
    public List<OutputTag<Parcel>> forward(Plan plan, Parcel parcel) {
      return parcel.receivers(plan).stream()
          .map(plan::executorOf)
          .filter(receiver -> receiver.worker() != spec.worker())
          .distinct()
          .map(Outputs::toExecutor)
          .toList();
    }

    @Override
    public OutputTag<Parcel> back(Plan plan, Parcel parcel) {
      return Outputs.backToWorker(plan.executorOf(parcel.task()).worker());
    }
  }
}
