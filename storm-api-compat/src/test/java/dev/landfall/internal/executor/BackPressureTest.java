package dev.landfall.internal.executor;

import static dev.landfall.driver.Call.Method.ACK;
import static dev.landfall.driver.Call.Method.EXECUTE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.TopologyFailedException;
import dev.landfall.driver.DriverTest;
import dev.landfall.driver.ScriptedBolt;
import dev.landfall.driver.TopologyTestDriver;
import dev.landfall.internal.plan.Locality;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BackPressureTest extends DriverTest {
  private static final int QUEUE = 16;

  @BeforeEach
  void shortenQueues() {
    conf.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, QUEUE);
  }

  @Test
  void maxSpoutPendingHoldsTheSpoutUntilATreeEnds() {
    builder.setBolt("bolt", ScriptedBolt.holding()).shuffleGrouping("spout");
    conf.setMaxSpoutPending(2);
    start(LOCAL);
    process(1, 2, 3, 4);
    assertThat(driver.values("bolt", EXECUTE)).containsExactly(1, 2);

    collectorOf("bolt").ack(inputOf("bolt", 1));
    driver.advanceTime(ofMillis(10));

    assertThat(driver.values("bolt", EXECUTE)).containsExactly(1, 2, 3);
  }

  @ParameterizedTest
  @EnumSource(Locality.class)
  void aStalledBoltStopsTheSpoutAndNothingIsLost(Locality locality) {
    builder.setBolt("first", ScriptedBolt.relaying(), 2).allGrouping("spout");
    builder.setBolt("last", ScriptedBolt.relaying()).globalGrouping("first");
    conf.setNumWorkers(3);
    start(TopologyTestDriver.modeWith(locality));
    driver.stall(driver.taskOf("last"), ofSeconds(5));
    driver.pipeInput("spout", numbers(20_000));

    driver.advanceTime(ofSeconds(2));
    long emitted = driver.emitted("spout");
    driver.advanceTime(ofSeconds(2));
    assertThat(driver.emitted("spout")).isEqualTo(emitted).isLessThan(10_000);

    driver.runUntilIdle();
    assertThat(driver.values("spout", ACK).stream().sorted()).containsExactly(numbers(20_000));
    assertThat(driver.values("last", EXECUTE)).hasSize(40_000);
  }

  @Test
  void aTickWaitsWhileTheReceiverIsFull() {
    builder
        .setBolt("first", ScriptedBolt.holding())
        .shuffleGrouping("spout")
        .addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
    builder.setBolt("last", ScriptedBolt.holding()).shuffleGrouping("first");
    start(CLUSTER);
    driver.stall(driver.taskOf("last"), ofMillis(2500));
    IntStream.range(0, QUEUE).forEach(n -> collectorOf("first").emit(new Values(n)));

    driver.advanceTime(ofMillis(2400));
    assertThat(driver.calls("first", EXECUTE)).isEmpty();

    driver.advanceTime(ofMillis(200));
    assertThat(driver.calls("first", EXECUTE)).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(Locality.class)
  void aCycleWithFullQueuesDoesNotDeadlock(Locality locality) {
    builder
        .setBolt(
            "halve",
            new ScriptedBolt(
                (input, out) -> {
                  for (int half = 0; half < 2 && input.getInteger(0) > 0; half++) {
                    out.emit(input, new Values(input.getInteger(0) - 1));
                  }
                  out.ack(input);
                }),
            2)
        .shuffleGrouping("spout")
        .shuffleGrouping("relay");
    builder.setBolt("relay", ScriptedBolt.relaying(), 2).shuffleGrouping("halve");
    conf.setNumWorkers(2);
    start(TopologyTestDriver.modeWith(locality));

    process(10);

    assertThat(driver.values("spout", ACK)).containsExactly(10);
    assertThat(driver.calls("halve", EXECUTE)).hasSize(2047);
  }

  @Test
  void aCycleThatGrowsWithoutEndFailsTheRunAtItsLimit() {
    builder
        .setBolt(
            "double",
            new ScriptedBolt(
                (input, out) -> {
                  out.emit(input.getValues());
                  out.emit(input.getValues());
                }))
        .shuffleGrouping("spout")
        .shuffleGrouping("double");
    conf.put("landfall.cycle.max.waiting", 500);
    start(CLUSTER);

    assertThatThrownBy(() -> process(1))
        .isInstanceOf(TopologyFailedException.class)
        .cause()
        .hasMessageStartingWith("More than 500 tuples wait for task");
  }
}
