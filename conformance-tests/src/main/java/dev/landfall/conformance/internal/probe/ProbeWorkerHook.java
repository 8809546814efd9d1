package dev.landfall.conformance.internal.probe;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.task.WorkerUserContext;
import org.jspecify.annotations.Nullable;

/** A worker hook that records its calls, and offers the worker's tasks as a resource. */
public final class ProbeWorkerHook extends BaseWorkerHook {
  /** The name of the resource: a list of the tasks in the worker whose hook set it. */
  public static final String RESOURCE = "tasks";

  private transient @Nullable TraceWriter journal;

  @Override
  public void start(Map<String, Object> conf, WorkerUserContext context) {
    journal = TraceWriter.of(conf, "worker", 0);
    context.setResource(RESOURCE, context.getThisWorkerTasks().stream().sorted().toList());
    journal.note("worker.start");
  }

  @Override
  public void shutdown() {
    requireNonNull(journal).note("worker.shutdown");
  }
}
