package dev.landfall.internal.executor;

import static dev.landfall.driver.Call.Method.ACK;
import static dev.landfall.driver.Call.Method.EXECUTE;
import static dev.landfall.driver.Call.Method.FAIL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.driver.DriverTest;
import dev.landfall.driver.ScriptedBolt;
import dev.landfall.driver.TopologyTestDriver;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.RunMode;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AckingTest extends DriverTest {
  @ParameterizedTest
  @EnumSource(Locality.class)
  void aSpoutIsAckedOnlyWhenEachCopyOfABroadcastIs(Locality locality) {
    builder.setBolt("acks", ScriptedBolt.relaying(), 3).allGrouping("spout");
    builder.setBolt("holds", ScriptedBolt.holding()).globalGrouping("acks");
    conf.setNumWorkers(3);
    start(TopologyTestDriver.modeWith(locality));
    process(1);

    for (int copy = 0; copy < 3; copy++) {
      assertThat(driver.values("spout", ACK)).isEmpty();
      collectorOf("holds").ack(inputOf("holds", copy));
      driver.runUntilIdle();
    }

    assertThat(driver.values("spout", ACK)).containsExactly(1);
  }

  @Test
  void aFailedChildFailsEachOfItsRootsOnce() {
    builder.setBolt("join", ScriptedBolt.holding()).shuffleGrouping("spout");
    builder
        .setBolt("fails", new ScriptedBolt((input, out) -> out.fail(input)), 2)
        .allGrouping("join");
    start(LOCAL);
    process(1, 2, 3);

    collectorOf("join").emit(List.of(inputOf("join", 0), inputOf("join", 2)), new Values(13));
    IntStream.range(0, 3).forEach(i -> collectorOf("join").ack(inputOf("join", i)));
    driver.runUntilIdle();

    assertThat(driver.values("spout", FAIL)).containsExactlyInAnyOrder(1, 3);
    assertThat(driver.values("spout", ACK)).containsExactly(2);
  }

  @Test
  void anUnanchoredChildDoesNotHoldUpItsRoot() {
    builder
        .setBolt(
            "first",
            new ScriptedBolt(
                (input, out) -> {
                  out.emit(input.getValues());
                  out.ack(input);
                }))
        .shuffleGrouping("spout");
    builder.setBolt("holds", ScriptedBolt.holding()).shuffleGrouping("first");
    start(LOCAL);

    process(1);

    assertThat(driver.values("holds", EXECUTE)).containsExactly(1);
    assertThat(driver.values("spout", ACK)).containsExactly(1);
  }

  @Test
  void aTupleWithNoSubscriberIsAcked() {
    start(LOCAL);

    process(1);

    assertThat(driver.values("spout", ACK)).containsExactly(1);
  }

  @Test
  void withoutAckersASpoutIsAckedWhateverTheBoltDoes() {
    builder
        .setBolt("fails", new ScriptedBolt((input, out) -> out.fail(input)))
        .shuffleGrouping("spout");
    conf.setNumAckers(0);
    start(LOCAL);

    process(1);

    assertThat(historyOf("spout")).containsExactly("0 OPEN", "0 ACTIVATE", "0 ACK");
    assertThat(driver.errors("fails")).isEmpty();
  }

  @Test
  void anEmbeddedBoltThatFailsUntrackedTuplesIsToldOnce() {
    builder
        .setBolt("fails", new ScriptedBolt((input, out) -> out.fail(input)))
        .shuffleGrouping("spout");
    conf.setNumAckers(0);
    start(new RunMode.Embedded(Locality.ONE_JVM));

    process(1, 2);

    assertThat(driver.errors("fails")).singleElement().asString().contains("nothing tracks");
  }
}
