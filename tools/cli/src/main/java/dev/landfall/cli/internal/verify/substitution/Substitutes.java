package dev.landfall.cli.internal.verify.substitution;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.verify.trial.RecordingSpout;
import dev.landfall.cli.internal.verify.trial.RecordingTridentSpout;
import dev.landfall.cli.internal.verify.trial.ReplaySpout;
import dev.landfall.cli.internal.verify.trial.ReplayTridentSpout;
import dev.landfall.cli.internal.verify.trial.RequestSpout;
import dev.landfall.cli.internal.verify.trial.SeededPrepareRequest;
import dev.landfall.cli.internal.verify.trial.Stubs;
import dev.landfall.cli.internal.verify.trial.TracedBolt;
import dev.landfall.cli.internal.verify.trial.Trial;
import dev.landfall.internal.executor.ObjectGraph;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.drpc.PrepareRequest;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.topology.BaseStatefulBoltExecutor;
import org.apache.storm.topology.BasicBoltExecutor;
import org.apache.storm.topology.CheckpointTupleForwarder;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.trident.planner.SubtopologyBolt;
import org.apache.storm.trident.spout.ITridentSpout;
import org.apache.storm.trident.spout.RichSpoutBatchTriggerer;
import org.apache.storm.utils.Utils;

/**
 * Chooses what takes each component's place in a trial. In a trial that records, none of the user's
 * bolts runs.
 */
final class Substitutes {
  private final boolean isRecording;
  private final Set<String> stubs;
  private final Set<String> stubbedStateIds;
  private final long lastBatch;

  Substitutes(Trial.Kind kind, List<TrialComponent> components, Set<String> stubs, long lastBatch) {
    this.stubs = stubs;
    this.lastBatch = lastBatch;
    isRecording = kind == Trial.Kind.RECORD;
    stubbedStateIds =
        components.stream()
            .filter(component -> stubs.contains(component.id()))
            .flatMap(TrialComponent::stateId)
            .collect(Collectors.toSet());
  }

  void put(TrialComponent component, StormTopology topology) {
    ComponentCommon common = Utils.getComponentCommon(topology, component.id());
    common.set_json_conf(TrialConf.componentJson(common.get_json_conf(), component.isRecorded()));
    if (isRecording && component.isRecorded()) {
      component.objects().forEach(KafkaCommits::stopTimers);
      component.objects().forEach(KafkaCommits::forgetZooKeeper);
    }
    ComponentObject object = choose(component, common);
    if (topology.get_spouts().containsKey(component.id())) {
      requireNonNull(topology.get_spouts().get(component.id())).set_spout_object(object);
    } else {
      requireNonNull(topology.get_bolts().get(component.id())).set_bolt_object(object);
    }
  }

  private ComponentObject choose(TrialComponent component, ComponentCommon common) {
    boolean isStubbed = stubs.contains(component.id());
    return switch (component.role()) {
      case SPOUT -> whole(isStubbed ? new Stubs.Spout() : spoutFor(component));
      case DRPC_SPOUT ->
          isStubbed || isRecording ? whole(new Stubs.Spout()) : requestsFor(component);
      case CHECKPOINTS -> component.object();
      case BOLT -> isStubbed || isRecording ? whole(stubBolt(common)) : traced(component);
      case TRIDENT_COORDINATOR, TRIDENT_SPOUT ->
          inside(
              component,
              object -> object instanceof ITridentSpout<?> spout ? batchesFor(spout) : object);
      case TRIDENT_BOLT ->
          isStubbed || isRecording
              ? inside(
                  component,
                  object -> object instanceof SubtopologyBolt ? new Stubs.Operations() : object)
              : component.object();
    };
  }

  private Object spoutFor(TrialComponent component) {
    if (!isRecording) {
      return new ReplaySpout();
    }
    // Serialized again, since the commit timers were stopped in the objects and not in the bytes.
    return new RecordingSpout(
        component.object().is_set_serialized_java()
            ? inside(component, object -> object)
            : component.object());
  }

  private static ComponentObject requestsFor(TrialComponent component) {
    RichSpoutBatchTriggerer triggerer =
        component.objects().get(0) instanceof RichSpoutBatchTriggerer outer ? outer : null;
    return inside(
        component,
        object -> object instanceof DRPCSpout spout ? new RequestSpout(spout, triggerer) : object);
  }

  /** A worker knows some kinds of bolt by their class, so those are not wrapped. */
  private static ComponentObject traced(TrialComponent component) {
    if (!component.object().is_set_serialized_java()
        || !(component.objects().get(0) instanceof IRichBolt bolt)
        || bolt instanceof ShellBolt
        || bolt instanceof BaseStatefulBoltExecutor
        || bolt instanceof ICredentialsListener) {
      return component.object();
    }
    return ComponentObject.serialized_java(
        ObjectGraph.serialize(
            new TracedBolt(bolt),
            object ->
                object.getClass() == PrepareRequest.class ? new SeededPrepareRequest() : object));
  }

  private Object batchesFor(ITridentSpout<?> spout) {
    return isRecording
        ? new RecordingTridentSpout(spout, stubbedStateIds)
        : new ReplayTridentSpout(lastBatch, stubbedStateIds);
  }

  /**
   * The stub forwards checkpoints, since stateful bolts downstream wait for those of all their
   * senders.
   */
  private static IRichBolt stubBolt(ComponentCommon common) {
    IRichBolt stub = new BasicBoltExecutor(new Stubs.Bolt());
    return common.get_streams().containsKey(CheckpointSpout.CHECKPOINT_STREAM_ID)
        ? new CheckpointTupleForwarder(stub)
        : stub;
  }

  private static ComponentObject whole(Object substitute) {
    return ComponentObject.serialized_java(Utils.javaSerialize(substitute));
  }

  private static ComponentObject inside(
      TrialComponent component, UnaryOperator<Object> replacement) {
    return ComponentObject.serialized_java(
        ObjectGraph.serialize(component.objects().get(0), replacement));
  }
}
