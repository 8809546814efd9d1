package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.oldjars.ComponentTraits;
import dev.landfall.cli.internal.oldjars.TopologyCode;
import dev.landfall.internal.executor.KafkaResume;
import dev.landfall.internal.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.spout.ISpout;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.trident.spout.BatchSpoutExecutor;
import org.apache.storm.trident.spout.RichSpoutBatchExecutor;
import org.apache.storm.trident.spout.TridentSpoutExecutor;
import org.apache.storm.trident.topology.MasterBatchCoordinator;

/** Finds where a spout starts after a fresh submit, and whether it replays what a failure loses. */
final class ReplayFindings {
  private static final String LOST =
      " As on Storm, tuples that are in flight at a failure are lost.";

  private ReplayFindings() {}

  static List<Finding> of(ComponentObjects component, Plan plan, TopologyCode code) {
    boolean isTridentSpout = component.has(TridentSpoutExecutor.class);
    // Storm's own spouts have no input to lose: a DRPC client sees its request fail.
    boolean isUserSpout =
        component.isSpout()
            && Stream.of(MasterBatchCoordinator.class, CheckpointSpout.class, DRPCSpout.class)
                .noneMatch(component::has);
    if (!isTridentSpout && !isUserSpout) {
      return List.of();
    }
    return Stream.of(
            kafkaStart(component),
            isTridentSpout ? ofTrident(component) : ofSpout(component, plan, code))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<Finding> kafkaStart(ComponentObjects component) {
    if (KafkaResume.isWanted(component.conf(), component.id())) {
      return Optional.empty();
    }
    return component.objects().stream()
        .flatMap(object -> KafkaResume.ignoredCommits(object).stream())
        // Only Trident's spout knows this strategy. The plain one resumes in spite of it.
        .filter(
            start ->
                start.position() != KafkaResume.Position.TIMESTAMP || !component.has(ISpout.class))
        .findFirst()
        .map(
            start ->
                (start.position() == KafkaResume.Position.LATEST
                        ? FindingCode.KAFKA_SKIPS
                        : FindingCode.KAFKA_REWINDS)
                    .at(
                        component.id(),
                        "%s has %s, so a fresh submit ignores where Storm stopped, and %s."
                            .formatted(
                                component.subject(),
                                start.setting(),
                                switch (start.position()) {
                                  case LATEST -> "skips what has arrived since";
                                  case EARLIEST -> "reads the whole topic again";
                                  case TIMESTAMP -> "starts at its timestamp";
                                }),
                        "Submit with -c "
                            + KafkaResume.SETTING
                            + "=true, and it resumes at its commits."));
  }

  private static Optional<Finding> ofTrident(ComponentObjects component) {
    return component.has(BatchSpoutExecutor.class) || component.has(RichSpoutBatchExecutor.class)
        ? Optional.of(
            FindingCode.SPOUT_CANNOT_REPLAY.at(
                component.id(),
                component.subject()
                    + " is of a kind whose batches Trident does not store, so as on Storm it may not repeat one after a restart.",
                "Use a transactional or an opaque spout where each batch must count once."))
        : Optional.empty();
  }

  private static Optional<Finding> ofSpout(
      ComponentObjects component, Plan plan, TopologyCode code) {
    if (!plan.hasAckers()) {
      return lost(
          component,
          "replays nothing, since the topology has no ackers.",
          "Accept that loss, or leave topology.acker.executors unset.");
    }
    if (component.kafkaConstant("FirstPollOffsetStrategy").isPresent()) {
      return component
          .kafkaConstant("ProcessingGuarantee")
          .filter(guarantee -> !guarantee.equals("AT_LEAST_ONCE"))
          .flatMap(
              guarantee ->
                  lost(
                      component,
                      "has "
                          + guarantee
                          + ", and so commits offsets before their tuples are acked.",
                      "Accept that loss, or use AT_LEAST_ONCE."));
    }
    if (!component.has(ShellSpout.class) && component.has(ISpout.class)) {
      ComponentTraits traits = code.traits(component.id());
      if (component.all(ISpout.class).allMatch(ReplayFindings::isForTests)) {
        return lost(
            component,
            "is one of Storm's spouts for tests, and has no source to replay from.",
            "Use a spout that replays.");
      }
      if (component.all(ISpout.class).allMatch(ReplayFindings::ignoresOutcomes)
          || !traits.emitsIds()) {
        return lost(
            component,
            "emits no message ids, or takes no notice of ack and fail.",
            "Accept that loss, or emit with ids and replay in fail.");
      }
      if (!traits.reachesOutside()) {
        return Optional.of(
            FindingCode.REPLAYS_FROM_MEMORY.at(
                component.id(),
                component.subject()
                    + " opens no file or connection, so it can replay only from memory. As on Storm, it loses what was pending only if it throws or its own worker dies.",
                "Let its pending tuples finish at the cutover."));
      }
    }
    return Optional.of(
        FindingCode.REPLAY_UNKNOWN.at(
            component.id(),
            component.subject()
                + " has code that does not show where it resumes. After the move, and when its own worker dies, it hears neither ack nor fail of what was pending.",
            "Make sure that it resumes from a position that ack stores outside."));
  }

  private static Optional<Finding> lost(ComponentObjects component, String cause, String remedy) {
    return Optional.of(
        FindingCode.SPOUT_CANNOT_REPLAY.at(
            component.id(), component.subject() + " " + cause + LOST, remedy));
  }

  private static boolean isForTests(ISpout spout) {
    return spout.getClass().getPackageName().equals("org.apache.storm.testing");
  }

  private static boolean ignoresOutcomes(ISpout spout) {
    try {
      return spout.getClass().getMethod("ack", Object.class).getDeclaringClass()
              == BaseRichSpout.class
          && spout.getClass().getMethod("fail", Object.class).getDeclaringClass()
              == BaseRichSpout.class;
    } catch (NoSuchMethodException | LinkageError e) {
      return false; // Reflection loads the types of all methods, and one may be missing.
    }
  }
}
