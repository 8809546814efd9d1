package dev.landfall.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.plan.Submission;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.storm.Config;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.SharedOnHeap;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

class SettingsTest {
  private final TopologyBuilder builder = new TopologyBuilder();
  private final BoltDeclarer bolt =
      builder.setBolt("count", new TestWordCounter(), 2).shuffleGrouping("words");

  @Test
  void everyKeyOfStormsConfigAndDefaultsIsClassified() throws IllegalAccessException {
    assertThat(stormsKeys()).hasSizeGreaterThan(300);
    assertThat(stormsKeys()).filteredOn(key -> Catalogue.find(key).isEmpty()).isEmpty();
  }

  @Test
  void noKeyOfTheListIsHiddenByAnEarlierOne() {
    for (Catalogue.Entry entry : Catalogue.ENTRIES) {
      assertThat(entry.keys())
          .allSatisfy(key -> assertThat(Catalogue.find(key)).containsSame(entry));
    }
  }

  @Test
  void defaultsAreNotInUseEvenIfTheProgramSubmitsThem() throws InvalidTopologyException {
    assertThat(inUse(Utils.readDefaultConfig(), Set.of())).isEmpty();
  }

  @Test
  void aKeyThatTheUserNamesIsInUseAtItsDefault() throws InvalidTopologyException {
    assertThat(inUse(Map.of(), Set.of(Config.NIMBUS_SEEDS))).containsExactly("nimbus.seeds NONE");
  }

  @Test
  void eachKeyOfStormsHasItsEffectAndTheProgramsOwnHaveNone() throws InvalidTopologyException {
    Map<String, Object> conf =
        Map.of(
            Config.TOPOLOGY_DEBUG,
            true,
            Config.TOPOLOGY_WORKERS,
            2,
            Config.TOPOLOGY_BLOBSTORE_MAP,
            Map.of("key", Map.of()),
            "topology.max.spout.pendng",
            5,
            "shop.currency",
            "EUR");

    assertThat(inUse(conf, Set.of()))
        .containsExactly(
            "topology.blobstore.map NONE",
            "topology.debug HONOURED",
            "topology.max.spout.pendng NONE",
            "topology.workers TRANSLATED");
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

  private List<String> inUse(Map<String, Object> conf, Set<String> named)
      throws InvalidTopologyException {
    builder.setSpout("words", new TestWordSpout());
    return Settings.inUse(Submission.of("t", new HashMap<>(conf), builder.createTopology()), named)
        .stream()
        .map(
            each ->
                each.key() + " " + each.effect() + each.component().map(id -> " " + id).orElse(""))
        .toList();
  }

  private static Set<String> stormsKeys() throws IllegalAccessException {
    Set<String> keys = new TreeSet<>(Utils.readDefaultConfig().keySet());
    for (Field field : Config.class.getFields()) {
      keys.add((String) field.get(null));
    }
    return keys;
  }
}
