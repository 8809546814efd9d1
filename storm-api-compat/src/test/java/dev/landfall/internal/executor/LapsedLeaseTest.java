package dev.landfall.internal.executor;

import static dev.landfall.driver.Call.Method.EXECUTE;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.driver.DriverTest;
import dev.landfall.driver.ScriptedBolt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LapsedLeaseTest extends DriverTest {
  @BeforeEach
  void start() {
    builder.setBolt("bolt", ScriptedBolt.relaying()).shuffleGrouping("spout");
    start(CLUSTER);
  }

  @Test
  void aSpoutThatHasPausedEmitsNothing() {
    process(1, 2, 3);

    driver.outliveLease(driver.taskOf("spout"));
    driver.pipeInput("spout", 4);
    driver.advanceTime(ofSeconds(2));

    assertThat(driver.emitted("spout")).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 33, 50})
  void aBusySpoutStopsAtOnceAndNoBoltExecutesWhatWaits(int before) {
    driver.pipeInput("spout", numbers(1000));
    while (driver.emitted("spout") < before) {
      driver.advanceTime(ofNanos(1000));
    }
    long emitted = driver.emitted("spout");
    int executed = driver.calls("bolt", EXECUTE).size();

    driver.outliveLease(driver.taskOf("spout"));
    driver.advanceTime(ofSeconds(2));

    assertThat(driver.emitted("spout")).isEqualTo(emitted).isLessThan(1000);
    assertThat(driver.calls("bolt", EXECUTE)).hasSize(executed);
  }
}
