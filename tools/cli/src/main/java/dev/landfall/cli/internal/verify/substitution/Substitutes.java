package dev.landfall.cli.internal.verify.substitution;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.verify.trial.RecordingBatches;
import dev.landfall.cli.internal.verify.trial.RecordingSpout;
import dev.landfall.cli.internal.verify.trial.ReplayBatches;
import dev.landfall.cli.internal.verify.trial.ReplaySpout;
import dev.landfall.cli.internal.verify.trial.Stubs;
import dev.landfall.cli.internal.verify.trial.Trial;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.topology.BasicBoltExecutor;
import org.apache.storm.topology.CheckpointTupleForwarder;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.trident.planner.SubtopologyBolt;
import org.apache.storm.trident.spout.ITridentSpout;
import org.apache.storm.utils.Utils;

/**
 * Says what takes each component's place in a trial. While it records, no bolt of the user's runs.
 */
final class Substitutes {
  private final boolean isRecording;
  private final Set<String> stubs;
  private final Set<String> stubbedStateIds;
  private final long lastBatch;

  Substitutes(Trial.Kind kind, List<Member> members, Set<String> stubs, long lastBatch) {
    this.stubs = stubs;
    this.lastBatch = lastBatch;
    isRecording = kind == Trial.Kind.RECORD;
    stubbedStateIds =
        members.stream()
            .filter(member -> stubs.contains(member.id()))
            .flatMap(Member::stateId)
            .collect(Collectors.toSet());
  }

  void put(Member member, StormTopology topology) {
    ComponentCommon common = Utils.getComponentCommon(topology, member.id());
    common.set_json_conf(TrialConf.componentJson(common.get_json_conf(), member.isRecorded()));
    if (isRecording && member.isRecorded()) {
      member.parts().forEach(KafkaCommits::stopTimers);
    }
    ComponentObject object = choose(member, common);
    if (topology.get_spouts().containsKey(member.id())) {
      requireNonNull(topology.get_spouts().get(member.id())).set_spout_object(object);
    } else {
      requireNonNull(topology.get_bolts().get(member.id())).set_bolt_object(object);
    }
  }

  private ComponentObject choose(Member member, ComponentCommon common) {
    boolean isStubbed = stubs.contains(member.id());
    return switch (member.role()) {
      case SPOUT -> whole(isStubbed ? new Stubs.Spout() : spoutFor(member));
      case DRPC_SPOUT -> whole(new Stubs.Spout());
      case CHECKPOINTS -> member.object();
      case BOLT -> isStubbed || isRecording ? whole(stubBolt(common)) : member.object();
      case TRIDENT_COORDINATOR, TRIDENT_SPOUT ->
          inside(member, part -> part instanceof ITridentSpout<?> spout ? batchesFor(spout) : part);
      case TRIDENT_BOLT ->
          isStubbed || isRecording
              ? inside(
                  member, part -> part instanceof SubtopologyBolt ? new Stubs.Operations() : part)
              : member.object();
    };
  }

  private Object spoutFor(Member member) {
    if (!isRecording) {
      return new ReplaySpout();
    }
    // Serialized again, since only the parts have had their commit timers stopped.
    return new RecordingSpout(
        member.object().is_set_serialized_java() ? inside(member, part -> part) : member.object());
  }

  private Object batchesFor(ITridentSpout<?> spout) {
    return isRecording
        ? new RecordingBatches(spout, stubbedStateIds)
        : new ReplayBatches(lastBatch, stubbedStateIds);
  }

  /** Stateful bolts further on wait for the checkpoints of all their senders. */
  private static IRichBolt stubBolt(ComponentCommon common) {
    IRichBolt stub = new BasicBoltExecutor(new Stubs.Bolt());
    return common.get_streams().containsKey(CheckpointSpout.CHECKPOINT_STREAM_ID)
        ? new CheckpointTupleForwarder(stub)
        : stub;
  }

  private static ComponentObject whole(Object standIn) {
    return ComponentObject.serialized_java(Utils.javaSerialize(standIn));
  }

  private static ComponentObject inside(Member member, UnaryOperator<Object> replacement) {
    return ComponentObject.serialized_java(Parts.serialize(member.parts().get(0), replacement));
  }
}
