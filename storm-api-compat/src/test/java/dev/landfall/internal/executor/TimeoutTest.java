package dev.landfall.internal.executor;

import static dev.landfall.driver.Call.Method.ACK;
import static dev.landfall.driver.Call.Method.EXECUTE;
import static dev.landfall.driver.Call.Method.FAIL;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.driver.DriverTest;
import dev.landfall.driver.ScriptedBolt;
import org.apache.storm.Config;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeoutTest extends DriverTest {
  @BeforeEach
  void addBoltThatHolds() {
    builder.setBolt("bolt", ScriptedBolt.holding()).shuffleGrouping("spout");
    conf.setMessageTimeoutSecs(10);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 4, 9})
  void aTreeFailsOnceAfterOneToTwoTimeouts(int emitSecond) {
    start(LOCAL);
    driver.advanceTime(ofSeconds(emitSecond));
    process(1);

    driver.advanceTime(ofSeconds(10));
    assertThat(driver.values("spout", FAIL)).isEmpty();
    driver.advanceTime(ofSeconds(10));
    assertThat(driver.values("spout", FAIL)).containsExactly(1);

    collectorOf("bolt").ack(inputOf("bolt", 0));
    driver.advanceTime(ofSeconds(30));
    assertThat(historyOf("spout")).containsExactly("0 OPEN", "0 ACTIVATE", "0 FAIL");
  }

  @Test
  void resetTimeoutKeepsOnlyItsOwnTreeAlive() {
    start(LOCAL);
    process(1, 2);

    for (int reset = 0; reset < 5; reset++) {
      driver.advanceTime(ofSeconds(9));
      collectorOf("bolt").resetTimeout(inputOf("bolt", 0));
    }
    collectorOf("bolt").ack(inputOf("bolt", 0));
    driver.runUntilIdle();

    assertThat(driver.values("spout", ACK)).containsExactly(1);
    assertThat(driver.values("spout", FAIL)).containsExactly(2);
  }

  @Test
  void nothingTimesOutWhileTimeoutsAreOff() {
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false);
    start(LOCAL);
    process(1);

    driver.advanceTime(ofMinutes(1));

    assertThat(historyOf("spout")).containsExactly("0 OPEN", "0 ACTIVATE");
  }

  @Test
  void aBatchThatTheEngineDropsTimesOut() {
    conf.setNumWorkers(2);
    start(CLUSTER);
    driver.dropRecords(1);
    process(1);

    driver.advanceTime(ofSeconds(20));

    assertThat(driver.values("bolt", EXECUTE)).isEmpty();
    assertThat(driver.values("spout", FAIL)).containsExactly(1);
  }
}
