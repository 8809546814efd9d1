package dev.landfall.internal.state;

import dev.landfall.internal.plan.DurableState;
import java.util.Map;
import org.apache.storm.spout.CheckPointState;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.state.InMemoryKeyValueState;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.state.State;
import org.apache.storm.state.StateProvider;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/**
 * Storm makes one by its name, {@link DurableState#PROVIDER}, for each namespace that a task opens.
 */
public final class DurableStateProvider implements StateProvider {
  /** The key of the {@link TaskState} among a task's data. */
  private static final String TASK_DATA = DurableStateProvider.class.getName();

  /**
   * The checkpoint spout does not wait for its own state to be durable, so the transaction id that
   * it loads may be one that the bolts have passed. They would ignore it.
   */
  private static final long TXID_LEAP = 1000;

  public static void attach(TaskState state, TopologyContext context) {
    context.setTaskData(TASK_DATA, state);
  }

  /**
   * A component that is no stateful bolt takes no part in Storm's commits, and gets Storm's
   * default.
   */
  @Override
  public State newState(
      String namespace, Map<String, Object> conf, @Nullable TopologyContext context) {
    if (context == null || !(context.getTaskData(TASK_DATA) instanceof TaskState state)) {
      return new InMemoryKeyValueState<>();
    }
    // Storm's namespaces begin with the task id, which another build of the topology may shift.
    String ofTask = context.getThisComponentId() + "-" + context.getThisTaskId();
    boolean isOfTask = namespace.equals(ofTask) || namespace.startsWith(ofTask + "-");
    KeyValueState<Object, Object> opened =
        state.open(
            isOfTask ? namespace.substring(ofTask.length()) : "/" + namespace,
            new StateCodec(conf, context, DurableStateProvider.class.getClassLoader()));
    if (context.getThisComponentId().equals(CheckpointSpout.CHECKPOINT_COMPONENT_ID)) {
      opened.forEach(
          entry ->
              entry.setValue(
                  new CheckPointState(
                      ((CheckPointState) entry.getValue()).getTxid() + TXID_LEAP,
                      CheckPointState.State.COMMITTED)));
      opened.commit();
    }
    return opened;
  }
}
