package dev.landfall.cli.internal.verify.trial;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.generated.Grouping;
import org.apache.storm.hooks.BaseTaskHook;
import org.apache.storm.hooks.info.BoltExecuteInfo;
import org.apache.storm.hooks.info.EmitInfo;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Notes each tuple twice: at its emit, since a bolt may later change its values, and at the task
 * that really executes it, which may differ from the one that the emit reported.
 */
public final class TraceHook extends BaseTaskHook {
  private static final int JITTERED_TUPLES = 500;
  private static final int JITTER_NANOS = 2_000_000;

  private final TrialState state = TrialState.current();
  private @Nullable TopologyContext context;
  private Map<String, Map<String, Grouping>> targets = Map.of();
  private final Set<List<String>> keyedByIdentity = ConcurrentHashMap.newKeySet();
  private int topology;
  private int pausesLeft;

  /** The values of the tuple that is being executed, from before the bolt could change them. */
  private @Nullable TupleText arrived;

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext given) {
    if (!Utils.isSystemId(given.getThisComponentId())) {
      context = given;
      targets = given.getThisTargets();
      topology = TrialState.topologyOf(conf);
      pausesLeft = state.trial.kind() == Trial.Kind.JITTERED_REPLAY ? JITTERED_TUPLES : 0;
    }
  }

  @Override
  public void emit(EmitInfo info) {
    TopologyContext task = context;
    if (task == null || !Delivery.isData(info.stream)) {
      return;
    }
    String from = task.getThisComponentId();
    Fields fields = task.getComponentOutputFields(from, info.stream);
    TupleText values = state.writer(topology).write(from, fields, info.values);
    Map<String, Grouping> subscribers = targets.get(info.stream);
    if (subscribers == null) {
      state.delivered(
          new Delivery(topology, from, info.stream, "", info.taskId, info.taskId, values));
    } else {
      // A direct emit to a task that does not subscribe names none.
      for (int target : info.outTasks.stream().filter(Objects::nonNull).toList()) {
        String to = task.getComponentId(target);
        Delivery delivery =
            new Delivery(topology, from, info.stream, to, info.taskId, target, values);
        state.sent(delivery);
        checkKey(delivery, subscribers.get(to), fields, info.values);
      }
    }
    if (pausesLeft > 0) {
      pausesLeft--;
      LockSupport.parkNanos(ThreadLocalRandom.current().nextInt(JITTER_NANOS));
    }
  }

  /** Called by a {@link TracedBolt}, since Storm calls a hook only after the bolt. */
  void beforeExecute(Tuple tuple) {
    arrived = context != null && Delivery.isData(tuple.getSourceStreamId()) ? textOf(tuple) : null;
  }

  @Override
  public void boltExecute(BoltExecuteInfo info) {
    Tuple tuple = info.tuple;
    if (context != null && Delivery.isData(tuple.getSourceStreamId())) {
      state.delivered(
          new Delivery(
              topology,
              tuple.getSourceComponent(),
              tuple.getSourceStreamId(),
              requireNonNull(context).getThisComponentId(),
              tuple.getSourceTask(),
              info.executingTaskId,
              arrived != null ? arrived : textOf(tuple)));
    }
  }

  private TupleText textOf(Tuple tuple) {
    return state
        .writer(topology)
        .write(tuple.getSourceComponent(), tuple.getFields(), tuple.getValues());
  }

  /**
   * Holds a fields grouping to Storm's own hash, which works even for a key that differs in each
   * run.
   */
  private void checkKey(
      Delivery delivery, @Nullable Grouping grouping, Fields fields, List<Object> values) {
    if (grouping == null || !grouping.is_set_fields() || grouping.get_fields().isEmpty()) {
      return;
    }
    List<Object> key = fields.select(new Fields(grouping.get_fields()), values);
    if (ValueText.hasIdentityHash(key)
        && keyedByIdentity.add(List.of(delivery.stream(), delivery.to()))) {
      state.keyedByIdentity(delivery);
    }
    List<Integer> tasks =
        requireNonNull(context).getComponentTasks(delivery.to()).stream().sorted().toList();
    int expected = tasks.get(TupleUtils.chooseTaskIndex(key, tasks.size()));
    if (expected != delivery.toTask()) {
      state.misrouted(new TrialOutcome.Misrouting(delivery, expected));
    }
  }
}
