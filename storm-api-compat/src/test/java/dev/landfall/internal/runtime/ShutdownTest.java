package dev.landfall.internal.runtime;

import static dev.landfall.driver.Call.Method.CLOSE;
import static dev.landfall.driver.Call.Method.EXECUTE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.driver.Call;
import dev.landfall.driver.DriverTest;
import dev.landfall.driver.ScriptedBolt;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.RunMode;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ShutdownTest extends DriverTest {
  private final RuntimeException thrown = new IllegalStateException("Thrown on purpose");

  @BeforeEach
  void addTwoBolts() {
    builder.setBolt("relay", ScriptedBolt.relaying()).shuffleGrouping("spout");
    builder.setBolt("last", ScriptedBolt.relaying()).shuffleGrouping("relay");
  }

  @Test
  void tuplesOnTheirWayFinishAndThenTasksCloseFromTheSpoutDown() {
    start(LOCAL);
    stallLastWithTwoTuples(ofSeconds(2));

    assertThat(driver.kill(ofSeconds(5))).isTrue();

    assertThat(historyOf("spout"))
        .containsExactly("0 OPEN", "0 ACTIVATE", "0 DEACTIVATE", "0 ACK", "0 ACK", "0 CLOSE");
    assertThat(driver.calls())
        .filteredOn(call -> call.method() == CLOSE)
        .extracting(Call::task)
        .containsExactly(driver.taskOf("spout"), driver.taskOf("relay"), driver.taskOf("last"));
  }

  @Test
  void aDrainDoesNotWaitForABlockedBoltThatHasNoTuples() {
    start(LOCAL);
    driver.stall(driver.taskOf("last"), ofMinutes(1));

    assertThat(driver.kill(ofSeconds(5))).isTrue();

    assertThat(driver.now()).isLessThan(ofSeconds(2));
  }

  @Test
  void aDrainEndsAtItsLimitAndTheTasksStillClose() {
    start(LOCAL);
    stallLastWithTwoTuples(ofMinutes(1));

    assertThat(driver.kill(ofSeconds(5))).isFalse();

    assertThat(driver.now()).isBetween(ofSeconds(5), ofSeconds(7));
    driver.advanceTime(ofMinutes(1));
    assertThat(historyOf("last")).containsExactly("0 OPEN", "0 CLOSE");
  }

  @Test
  void aDrainWaitsHalfASecondForATreeThatABoltHolds() {
    builder.setBolt("holds", ScriptedBolt.holding()).shuffleGrouping("spout");
    start(LOCAL);
    process(1);
    Duration before = driver.now();

    assertThat(driver.kill(ofSeconds(5))).isTrue();

    assertThat(driver.now().minus(before)).isBetween(ofMillis(450), ofMillis(600));
  }

  @Test
  void aDrainIsCutShortIfAnExecutorHasStoppedWithTuplesWaiting() {
    start(LOCAL);
    driver.interrupt(driver.taskOf("last"));
    process(1);

    assertThat(driver.kill(ofSeconds(5))).isFalse();
  }

  @Test
  void afterAFailureALocalRunClosesNothingAsOnStorm() {
    start(LOCAL);
    failLast();

    driver.kill(Duration.ZERO);

    assertThat(driver.calls()).noneMatch(call -> call.method() == CLOSE);
  }

  @Test
  void afterAFailureTheJvmOfAnEngineClosesEveryTask() {
    start(new RunMode.Embedded(Locality.ONE_JVM));
    failLast();

    driver.kill(Duration.ZERO);

    assertThat(driver.calls()).filteredOn(call -> call.method() == CLOSE).hasSize(3);
  }

  @Test
  void aCleanupThatThrowsFailsTheRunButTheOtherTasksClose() {
    start(LOCAL);
    driver.throwIn(driver.taskOf("relay"), CLOSE, thrown);

    driver.kill(Duration.ZERO);

    assertThat(historyOf("last")).containsExactly("0 OPEN", "0 CLOSE");
    assertThatThrownBy(driver::runUntilIdle).hasCause(thrown);
  }

  @Test
  void aKillDuringTheBackOffOpensNoNewCopy() {
    start(CLUSTER);
    driver.throwIn(driver.taskOf("last"), EXECUTE, thrown);
    driver.pipeInput("spout", 1);
    driver.advanceTime(ofMillis(20));

    driver.kill(Duration.ZERO);
    driver.advanceTime(ofSeconds(1));

    assertThat(historyOf("last")).containsExactly("0 OPEN", "0 EXECUTE", "0 CLOSE");
  }

  private void stallLastWithTwoTuples(Duration time) {
    driver.stall(driver.taskOf("last"), time);
    driver.pipeInput("spout", 1, 2);
    driver.advanceTime(ofMillis(20));
  }

  private void failLast() {
    driver.throwIn(driver.taskOf("last"), EXECUTE, thrown);
    assertThatThrownBy(() -> process(1)).hasCause(thrown);
  }
}
