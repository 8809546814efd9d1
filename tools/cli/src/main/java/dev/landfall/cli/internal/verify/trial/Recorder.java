package dev.landfall.cli.internal.verify.trial;

import dev.landfall.cli.internal.verify.recording.Emission;
import java.util.List;
import java.util.Map;
import org.apache.storm.serialization.KryoValuesSerializer;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/** Records one task's share of its spout's tuples. A spout may emit from any thread. */
final class Recorder {
  private final TrialState state = TrialState.current();
  private final int topology;
  private final TopologyContext context;
  private final KryoValuesSerializer kryo;
  private int room;
  private boolean isFinished;

  Recorder(Map<String, Object> conf, TopologyContext context) {
    this.context = context;
    topology = TrialState.topologyOf(conf);
    kryo = new KryoValuesSerializer(state.kryoConf(conf));
    int tasks = context.getComponentTasks(context.getThisComponentId()).size();
    room = (state.trial.bounds().tuples() + tasks - 1 - context.getThisTaskIndex()) / tasks;
  }

  synchronized boolean hasRoom() {
    return room > 0;
  }

  /**
   * Returns whether this task has recorded its share, and tells the trial the first time that it
   * has.
   */
  synchronized boolean finishIfFull() {
    if (room <= 0 && !isFinished) {
      isFinished = true;
      state.finished();
    }
    return isFinished;
  }

  synchronized void add(
      String stream,
      @Nullable Integer directTask,
      boolean isTracked,
      long batch,
      List<Object> values) {
    room--;
    String target = directTask == null ? null : context.getComponentId(directTask);
    if (directTask != null && target == null) {
      return; // Storm drops a tuple for a task that does not exist.
    }
    try {
      state.recorded(
          new Emission(
              topology,
              context.getThisComponentId(),
              context.getThisTaskIndex(),
              stream,
              target == null ? "" : target,
              target == null ? 0 : context.getComponentTasks(target).indexOf(directTask),
              isTracked,
              batch,
              kryo.serialize(values)));
    } catch (RuntimeException e) {
      state.abort(
          "a tuple of \"%s\" cannot be written (%s). Register its classes in topology.kryo.register, or make them Serializable."
              .formatted(
                  context.getThisComponentId(), e.toString().lines().findFirst().orElse("")));
    }
  }
}
