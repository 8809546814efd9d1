package dev.landfall.internal.executor;

import static dev.landfall.driver.Call.Method.ACK;
import static dev.landfall.driver.Call.Method.EXECUTE;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.driver.DriverTest;
import dev.landfall.driver.ScriptedBolt;
import org.apache.storm.Config;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test begins just after the spout has emitted 1, and begun a sleep of a second. */
class IdleSpoutTest extends DriverTest {
  @BeforeEach
  void emitOne() {
    builder.setBolt("bolt", ScriptedBolt.holding()).shuffleGrouping("spout");
    conf.put(Config.TOPOLOGY_SPOUT_WAIT_PROGRESSIVE_LEVEL3_SLEEP_MILLIS, 1000);
    create(LOCAL);
    driver.pipeInput("spout", 1);
    for (int i = 0; i < 1000 && driver.values("bolt", EXECUTE).isEmpty(); i++) {
      driver.advanceTime(ofMillis(10));
    }
    assertThat(driver.values("bolt", EXECUTE)).containsExactly(1);
  }

  @Test
  void anAckCutsTheSleepShort() {
    driver.pipeInput("spout", 2);
    driver.advanceTime(ofMillis(500));
    assertThat(driver.values("bolt", EXECUTE)).containsExactly(1);

    ackOne();

    assertThat(driver.values("bolt", EXECUTE)).containsExactly(1, 2);
  }

  @Test
  void anAckDoesNotPutOffTheEndOfTheSleep() {
    driver.advanceTime(ofMillis(500));
    ackOne();
    driver.pipeInput("spout", 2);

    driver.advanceTime(ofMillis(300));
    assertThat(driver.values("bolt", EXECUTE)).containsExactly(1);
    driver.advanceTime(ofMillis(300));
    assertThat(driver.values("bolt", EXECUTE)).containsExactly(1, 2);
  }

  private void ackOne() {
    collectorOf("bolt").ack(inputOf("bolt", 0));
    driver.advanceTime(ofMillis(50));
    assertThat(driver.values("spout", ACK)).containsExactly(1);
  }
}
