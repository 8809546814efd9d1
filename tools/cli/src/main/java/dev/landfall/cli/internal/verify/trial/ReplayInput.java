package dev.landfall.cli.internal.verify.trial;

import dev.landfall.cli.internal.verify.recording.Emission;
import java.util.List;
import java.util.Map;
import org.apache.storm.serialization.KryoValuesDeserializer;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Values;

/**
 * The tuples that one task has to replay. If the spout has fewer tasks than were recorded, its
 * tasks share the tuples of the others.
 */
final class ReplayInput {
  private final List<Emission> emissions;
  private final KryoValuesDeserializer kryo;

  ReplayInput(Map<String, Object> conf, TopologyContext context) {
    TrialState state = TrialState.current();
    String spout = context.getThisComponentId();
    int tasks = context.getComponentTasks(spout).size();
    emissions =
        state.trial.recording().of(TrialState.topologyOf(conf), spout).stream()
            .filter(each -> each.taskIndex() % tasks == context.getThisTaskIndex())
            .toList();
    kryo = new KryoValuesDeserializer(state.kryoConf(conf));
  }

  List<Emission> emissions() {
    return emissions;
  }

  /** Returns a fresh copy. */
  Values valuesOf(Emission emission) {
    try {
      return new Values(kryo.deserialize(emission.values()).toArray());
    } catch (RuntimeException e) {
      throw new IllegalStateException(
          "A recorded tuple of \"%s\" cannot be read with this jar's classes. Record again."
              .formatted(emission.spout()),
          e);
    }
  }
}
