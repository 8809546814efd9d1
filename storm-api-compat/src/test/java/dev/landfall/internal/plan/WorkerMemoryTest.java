package dev.landfall.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.driver.DriverTest;
import dev.landfall.driver.ScriptedBolt;
import dev.landfall.driver.TopologyTestDriver;
import org.apache.storm.Config;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerMemoryTest extends DriverTest {
  @ParameterizedTest
  @CsvSource({"0, 128", "256, 128", "512, 384", "1280, 1024", "2560, 2048"})
  void byDefaultTheHeapFitsTheSlot(int slot, int heap) {
    assertThat(memory().heapIn(slot)).isEqualTo(heap);
    assertThat(memory().slotMegabytes()).isEqualTo(256);
  }

  @ParameterizedTest
  @CsvSource({
    "-Xmx2g, 2048",
    "-Xmx1g  -Xmx300M, 300",
    "-XX:MaxHeapSize=524288k, 512",
    "-Xmx268435456, 256",
    "-Xms600m -Xmx%HEAP-MEM%m, 600"
  })
  void theOptionsAskForAHeap(String options, int heap) {
    conf.put(Config.WORKER_CHILDOPTS, "-Dof=cluster");
    conf.put(Config.TOPOLOGY_WORKER_CHILDOPTS, options);
    conf.put(Config.WORKER_HEAP_MEMORY_MB, 200);

    assertThat(memory().heapIn(9999)).isEqualTo(heap);
  }

  @Test
  void anInitialHeapIsOnlyAFloor() {
    conf.put(Config.TOPOLOGY_WORKER_CHILDOPTS, "-Xms200m");

    assertThat(memory().heapIn(2560)).isEqualTo(2048);
    assertThat(memory().slotMegabytes()).isEqualTo(328);
  }

  @Test
  void aTopologyMayAskForStormsDefault() {
    conf.setTopologyWorkerMaxHeapSize(768);

    assertThat(memory().heapIn(512)).isEqualTo(768);
  }

  @Test
  void theTopologysLimitComesBeforeTheClustersSetting() {
    conf.put(Config.WORKER_HEAP_MEMORY_MB, 200);
    assertThat(memory().slotMegabytes()).isEqualTo(328);

    conf.setTopologyWorkerMaxHeapSize(2048);
    assertThat(memory().slotMegabytes()).isEqualTo(2560);
  }

  @Test
  void theComponentsOfTheFullestWorkerAddUp() {
    spout.setMemoryLoad(100, 10);
    builder
        .setBolt("bolt", ScriptedBolt.holding(), 2)
        .shuffleGrouping("spout")
        .setMemoryLoad(300, 20);
    conf.setNumWorkers(2);

    assertThat(memory()).isEqualTo(new WorkerMemory(400, 128, 30, 0));
  }

  private WorkerMemory memory() {
    return WorkerMemory.of(TopologyTestDriver.planOf(builder, conf));
  }
}
