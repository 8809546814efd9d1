package dev.landfall.cli.internal.oldjars;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.testing.CheckOutput;
import dev.landfall.cli.testing.CommandResult;
import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.UserJar;
import dev.landfall.internal.oldstorm.Missing;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.grouping.LoadMapping;
import org.apache.storm.hooks.IWorkerHook;
import org.apache.storm.task.WorkerUserContext;
import org.apache.storm.trident.spout.IOpaquePartitionedTridentSpout;
import org.apache.storm.trident.spout.IPartitionedTridentSpout;
import org.apache.storm.trident.spout.ISpoutPartition;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compiles the sources in {@code storm1} against Storm 1.2.2, rewrites them, and runs them. */
class Storm1JarTest {
  private static final ISpoutPartition PARTITION = () -> "east";

  @TempDir static Path folder;
  private static Path jar;
  private static InProcessLandfall landfall;

  @BeforeAll
  static void rewrite() throws Exception {
    jar = UserJar.compileForStorm("1.2.2", "storm1", folder).write(folder.resolve("old.jar"));
    landfall = new InProcessLandfall(folder);
    landfall.stage(jar);
  }

  @ParameterizedTest
  @CsvSource({
    "movedMethod, 8",
    "renamedMethod, getSourceGlobalStreamId",
    "addedArguments, 7",
    "schedulerStrategy, org.apache.storm.scheduler.resource.strategies.scheduling.DefaultResourceAwareStrategy"
  })
  void aCallOfAChangedMethodReachesItsSuccessor(String probe, String result) throws Exception {
    assertThat(probe(probe)).hasToString(result);
  }

  @ParameterizedTest
  @CsvSource({
    "removedClass, Probes needs the class org.apache.storm.utils.DisruptorQueue.",
    "removedMethod, Probes needs org.apache.storm.utils.Utils.checkFileExists("
  })
  void onlyTheCodeThatUsesWhatStormRemovedFails(String probe, String message) {
    assertThatThrownBy(() -> probe(probe))
        .cause()
        .isInstanceOf(Missing.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void aWorkerHookIsStartedOnce() throws Exception {
    ((IWorkerHook) probe("hook")).start(Map.of("a", 1), (WorkerUserContext) null);

    assertThat(probe("takeCalls")).isEqualTo(List.of("start {a=1}"));
  }

  @Test
  void aLoadAwareGroupingChoosesWithoutTheLoad() throws Exception {
    var grouping = (LoadAwareCustomStreamGrouping) probe("grouping");

    grouping.refreshLoad(new LoadMapping());

    assertThat(grouping.chooseTasks(1, List.of())).containsExactly(4);
  }

  @Test
  @SuppressWarnings("unchecked")
  void anOpaqueEmitterGetsOnePartitionAtATimeAndTheCoordinatorsData() throws Exception {
    var emitter =
        (IOpaquePartitionedTridentSpout.Emitter<Object, ISpoutPartition, Object>)
            probe("opaqueEmitter");

    emitter.getPartitionsForTask(0, 1, emitter.getOrderedPartitions("topics"));

    assertThat(probe("takeCalls")).isEqualTo(List.of("partitions of topics"));
    assertThat(emitter.emitBatchNew(null, null, Set.of(PARTITION), Map.of(PARTITION, "noon")))
        .isEqualTo(Map.of(PARTITION, "east after noon"));
  }

  @Test
  @SuppressWarnings("unchecked")
  void aTransactionalEmitterRepeatsOnlyPartitionsThatHadABatch() throws Exception {
    var emitter =
        (IPartitionedTridentSpout.Emitter<Object, ISpoutPartition, Object>)
            probe("transactionalEmitter");

    emitter.reEmitPartitionBatch(null, null, PARTITION, null);
    emitter.reEmitPartitionBatch(null, null, PARTITION, "noon");

    assertThat(probe("takeCalls")).isEqualTo(List.of("east again at noon"));
    assertThat(emitter.emitBatchNew(null, null, Set.of(PARTITION), Map.of(PARTITION, "noon")))
        .isEqualTo(Map.of(PARTITION, "east after noon"));
  }

  @Test
  void aMainThatHoldsThriftsClientClassReachesNimbus() throws Exception {
    CommandResult result = landfall.run("local", "--local-ttl=0", jar, "Submitter", "list");

    assertThat(result.assertStatus(0).out()).contains("sees listed");
  }

  @ParameterizedTest
  @CsvSource({
    "transactional, Submitter needs the class org.apache.storm.testing.MemoryTransactionalSpout",
    "queue, Submitter$Queueing needs the class org.apache.storm.utils.DisruptorQueue"
  })
  void whatStormRemovedIsRefusedBeforeAnythingStarts(String mode, String message) throws Exception {
    CommandResult result = landfall.run("local", jar, "Submitter", mode);

    result.assertRefused(1, message);
    assertThat(result.out()).doesNotContain("Topology \"");
  }

  @ParameterizedTest
  @CsvSource({"false, missing-class", "true, possible-link-error"})
  void checkNamesTheBoltThatNeedsWhatStormRemoved(boolean isWaived, String code) throws Exception {
    CheckOutput result =
        landfall.check(jar, "Submitter", "queue", "-c", "landfall.skip.link.check=" + isWaived);

    assertThat(result.cause("queue", code, "queue")).contains("DisruptorQueue");
    assertThat(result.blockers()).hasSize(isWaived ? 0 : 1);
    assertThat(result.codes()).contains("uses-local-cluster");
  }

  private static Object probe(String name) throws Exception {
    return landfall.loadClass("Probes").getMethod(name).invoke(null);
  }
}
