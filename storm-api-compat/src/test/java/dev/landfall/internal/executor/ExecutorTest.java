package dev.landfall.internal.executor;

import static dev.landfall.driver.Call.Method.EXECUTE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.driver.Call;
import dev.landfall.driver.DriverTest;
import dev.landfall.driver.ScriptedBolt;
import dev.landfall.driver.TopologyTestDriver;
import dev.landfall.internal.metrics.MetricsSnapshot;
import dev.landfall.internal.plan.Locality;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExecutorTest extends DriverTest {
  @Test
  void aSpoutIsOpenedAndActivatedBeforeItEmits() {
    builder.setBolt("bolt", ScriptedBolt.relaying()).shuffleGrouping("spout");
    start(LOCAL);

    process(1);

    assertThat(historyOf("spout")).containsExactly("0 OPEN", "0 ACTIVATE", "0 ACK");
    assertThat(historyOf("bolt")).containsExactly("0 OPEN", "0 EXECUTE");
  }

  @Test
  void nothingOpensUntilTheTopologyIsActive() {
    builder.setBolt("bolt", ScriptedBolt.relaying()).shuffleGrouping("spout");
    create(CLUSTER);
    driver.setActive(false);
    driver.advanceTime(ofSeconds(5));
    assertThat(driver.calls()).isEmpty();

    driver.setActive(true);
    driver.advanceTime(ofMillis(1));

    assertThat(historyOf("spout")).containsExactly("0 OPEN", "0 ACTIVATE");
    assertThat(historyOf("bolt")).containsExactly("0 OPEN");
  }

  @Test
  void aDeactivatedSpoutGetsAcksButEmitsNothing() {
    builder.setBolt("bolt", ScriptedBolt.holding()).shuffleGrouping("spout");
    start(LOCAL);
    process(1);

    driver.setActive(false);
    collectorOf("bolt").ack(inputOf("bolt", 0));
    process(2);

    assertThat(historyOf("spout")).contains("0 DEACTIVATE", "0 ACK");
    assertThat(driver.values("bolt", EXECUTE)).containsExactly(1);
  }

  @ParameterizedTest
  @EnumSource(Locality.class)
  void aFieldsGroupingKeepsStormsTaskAndTheOrder(Locality locality) {
    builder
        .setBolt("bolt", ScriptedBolt.relaying(), 2)
        .setNumTasks(3)
        .fieldsGrouping("spout", new Fields("n"));
    conf.setNumWorkers(2);
    start(TopologyTestDriver.modeWith(locality));

    process(numbers(300));

    assertThat(
            driver.calls("bolt", EXECUTE).stream()
                .collect(
                    groupingBy(
                        call -> call.task() - driver.taskOf("bolt"),
                        mapping(Call::value, toList()))))
        .isEqualTo(
            Stream.of(numbers(300))
                .collect(groupingBy(n -> TupleUtils.chooseTaskIndex(List.of(n), 3))));
  }

  @Test
  void valuesPassByReferenceWithinAWorkerAndAreCopiedBetweenWorkers() {
    builder.setBolt("bolt", ScriptedBolt.relaying(), 2).allGrouping("spout");
    conf.setNumWorkers(2);
    start(CLUSTER);
    List<Integer> value = new ArrayList<>(List.of(1));

    process(value);

    assertThat(driver.values("bolt", EXECUTE))
        .containsExactly(value, value)
        .filteredOn(each -> each == value)
        .hasSize(1);
  }

  @Test
  void aBoltGetsATickEachPeriod() {
    builder
        .setBolt("bolt", ScriptedBolt.relaying())
        .shuffleGrouping("spout")
        .addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 10);
    start(LOCAL);

    driver.advanceTime(ofSeconds(35));

    assertThat(driver.calls("bolt", EXECUTE))
        .allMatch(call -> TupleUtils.isTick((Tuple) call.argument()))
        .extracting(call -> call.time().toSeconds())
        .containsExactly(10L, 20L, 30L);
  }

  @Test
  void whatABoltsOwnThreadEmitsLeavesWhileItsExecutorIsBlocked() {
    builder.setBolt("first", ScriptedBolt.holding()).shuffleGrouping("spout");
    builder.setBolt("last", ScriptedBolt.holding()).shuffleGrouping("first");
    start(CLUSTER);
    driver.stall(driver.taskOf("first"), ofMinutes(1));

    collectorOf("first").emit(new Values(7));
    driver.advanceTime(ofMillis(5));

    assertThat(driver.values("last", EXECUTE)).containsExactly(7);
  }

  @Test
  void anInterruptStopsTheExecutorButNotALocalRun() {
    builder.setBolt("bolt", ScriptedBolt.relaying()).shuffleGrouping("spout");
    start(LOCAL);

    driver.interrupt(driver.taskOf("bolt"));
    process(1);

    assertThat(historyOf("bolt")).containsExactly("0 OPEN");
    assertThat(driver.errors("bolt"))
        .singleElement()
        .asString()
        .startsWith("java.lang.InterruptedException");
  }

  @Test
  void metricsCountWhatEachTaskHasDone() {
    builder.setBolt("bolt", ScriptedBolt.holding()).shuffleGrouping("spout");
    start(CLUSTER);
    process(1, 2, 3, 4);
    collectorOf("bolt").ack(inputOf("bolt", 0));
    collectorOf("bolt").fail(inputOf("bolt", 1));
    driver.runUntilIdle();

    assertThat(driver.metrics())
        .containsEntry(keyOf("spout", "emitted"), 4L)
        .containsEntry(keyOf("spout", "acked"), 1L)
        .containsEntry(keyOf("spout", "failed"), 1L)
        .containsEntry(keyOf("spout", "pending"), 2)
        .containsEntry(keyOf("bolt", "executed"), 4L);
  }

  private MetricsSnapshot.Key keyOf(String component, String name) {
    return new MetricsSnapshot.Key(component, driver.taskOf(component), name);
  }
}
