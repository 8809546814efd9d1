package dev.landfall.cli.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.plan.ResourceAwareCounts;
import dev.landfall.internal.plan.Submission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.Config;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.SharedOnHeap;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private final TopologyBuilder builder = new TopologyBuilder();
  private final BoltDeclarer bolt =
      builder.setBolt("count", new TestWordCounter(), 2).shuffleGrouping("words");

  @Test
  void defaultsAreNotInUseEvenIfTheProgramSubmitsThem() throws InvalidTopologyException {
    assertThat(inUse(Utils.readDefaultConfig(), Set.of())).isEmpty();
  }

  @Test
  void aKeyThatTheUserNamesIsInUseAtItsDefault() throws InvalidTopologyException {
    assertThat(inUse(Map.of(), Set.of(Config.NIMBUS_SEEDS)))
        .containsExactly("nimbus.seeds TRANSLATED");
  }

  @Test
  void eachKeyOfStormsHasItsEffectAndTheProgramsOwnHaveNone() throws InvalidTopologyException {
    Map<String, Object> conf =
        Map.of(
            Config.TOPOLOGY_DEBUG,
            true,
            Config.TOPOLOGY_WORKERS,
            2,
            Config.TOPOLOGY_MIN_REPLICATION_COUNT,
            2,
            "topology.max.spout.pendng",
            5,
            "shop.currency",
            "EUR");

    assertThat(inUse(conf, Set.of()))
        .containsExactly(
            "topology.debug HONOURED",
            "topology.max.spout.pendng NONE",
            "topology.min.replication.count NONE",
            "topology.workers HONOURED");
  }

  @Test
  void aComponentCanSetOnlyWhatStormLetsIt() throws InvalidTopologyException {
    bolt.setNumTasks(4)
        .addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1)
        .addConfiguration(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 5)
        .addSharedMemory(new SharedOnHeap(1, "cache"));

    assertThat(inUse(Map.of(), Set.of()))
        .containsExactly(
            "topology.message.timeout.secs NONE count",
            "topology.tasks HONOURED count",
            "topology.tick.tuple.freq.secs HONOURED count",
            "addSharedMemory NONE count");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "scheduler.class",
        "ui.theme",
        "worker.threads",
        "drpc.mine",
        "nimbus.url",
        "storm.zookeeper.ssl.mine",
        "topology.my.batch.size",
        "topology.bolts.window.mine",
        "topology.min.spout.pending",
        "topology.tags",
        "topology.group"
      })
  void aKeyThatOnlyLooksLikeStormsIsTheProgramsOwn(String key) throws InvalidTopologyException {
    bolt.addConfiguration(key, 2);

    assertThat(inUse(Map.of(key, 1), Set.of(key))).isEmpty();
  }

  @Test
  void memoryKeepsTaskIdsUnderTheResourceAwareScheduler() throws InvalidTopologyException {
    assertThat(askingForMemory(ResourceAwareCounts.SCHEDULER, Set.of(ResourceAwareCounts.SETTING)))
        .contains(
            "storm.scheduler TRANSLATED",
            "topology.worker.max.heap.size.mb TRANSLATED",
            "topology.component.resources.onheap.memory.mb TRANSLATED count",
            "topology.component.resources.map TRANSLATED count",
            "topology.component.cpu.pcore.percent NONE count");
  }

  @Test
  void memorySizesTheWorkersUnderAnotherScheduler() throws InvalidTopologyException {
    assertThat(askingForMemory("com.example.Scheduler", Set.of(ResourceAwareCounts.SETTING)))
        .contains(
            "storm.scheduler NONE",
            "topology.worker.max.heap.size.mb TRANSLATED",
            "topology.component.resources.onheap.memory.mb TRANSLATED count",
            "topology.component.resources.map TRANSLATED count");
  }

  @Test
  void aTopologyCannotChooseTheScheduler() throws InvalidTopologyException {
    assertThat(askingForMemory(ResourceAwareCounts.SCHEDULER, Set.of()))
        .doesNotContain("storm.scheduler TRANSLATED")
        .contains("storm.scheduler NONE");
  }

  @Test
  void resourcesOtherThanMemoryHaveNoEffect() throws InvalidTopologyException {
    bolt.setCPULoad(50);

    assertThat(inUse(Map.of(), Set.of()))
        .containsExactly(
            "topology.component.cpu.pcore.percent NONE count",
            "topology.component.resources.map NONE count");
  }

  @Test
  void whatShapesAWorkersProcessCountsOnlyOnACluster() throws InvalidTopologyException {
    Submission submission =
        submissionOf(
            Map.of(
                "landfall.worker.java",
                "/opt/java",
                Config.SUPERVISOR_WORKER_TIMEOUT_SECS,
                60,
                Config.TOPOLOGY_ENVIRONMENT,
                Map.of("TZ", "UTC"),
                Config.TOPOLOGY_WORKER_CHILDOPTS,
                "-Xmx1g",
                Config.WORKER_HEAP_MEMORY_MB,
                512));

    assertThat(describe(Settings.inUse(submission, Set.of())))
        .containsExactly(
            "landfall.worker.java TRANSLATED",
            "supervisor.worker.timeout.secs HONOURED",
            "topology.environment HONOURED",
            "topology.worker.childopts HONOURED",
            "worker.heap.memory.mb TRANSLATED");
    assertThat(describe(Settings.inLocalRun(submission, Set.of())))
        .containsExactly(
            "landfall.worker.java NONE",
            "supervisor.worker.timeout.secs HONOURED",
            "topology.environment NONE",
            "topology.worker.childopts NONE",
            "worker.heap.memory.mb NONE");
  }

  @Test
  void memoryStillCountsTheAckersOfALocalRun() throws InvalidTopologyException {
    Submission submission =
        submissionOf(
            Map.of(
                ResourceAwareCounts.SETTING,
                ResourceAwareCounts.SCHEDULER,
                Config.WORKER_HEAP_MEMORY_MB,
                512));

    assertThat(describe(Settings.inLocalRun(submission, Set.of(ResourceAwareCounts.SETTING))))
        .contains("worker.heap.memory.mb TRANSLATED");
  }

  @ParameterizedTest
  @ValueSource(strings = {"landfall.layout", "landfall.backchannel.rendezvous"})
  void aKeyOfLandfallsThatNoCommandReadsHasNoEffect(String key) throws InvalidTopologyException {
    assertThat(inUse(Map.of(key, "any"), Set.of())).containsExactly(key + " NONE");
  }

  private List<String> askingForMemory(String scheduler, Set<String> named)
      throws InvalidTopologyException {
    bolt.setMemoryLoad(512).setCPULoad(50);
    return inUse(
        Map.of(
            ResourceAwareCounts.SETTING, scheduler, Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB, 2048),
        named);
  }

  private List<String> inUse(Map<String, Object> conf, Set<String> named)
      throws InvalidTopologyException {
    return describe(Settings.inUse(submissionOf(conf), named));
  }

  private Submission submissionOf(Map<String, Object> conf) throws InvalidTopologyException {
    builder.setSpout("words", new TestWordSpout());
    return Submission.of("t", new HashMap<>(conf), builder.createTopology());
  }

  private static List<String> describe(List<Setting> settings) {
    return settings.stream()
        .map(
            each ->
                each.key() + " " + each.effect() + each.component().map(id -> " " + id).orElse(""))
        .toList();
  }
}
