package dev.landfall.internal.executor;

import static dev.landfall.driver.Call.Method.ACK;
import static dev.landfall.driver.Call.Method.CLOSE;
import static dev.landfall.driver.Call.Method.EXECUTE;
import static dev.landfall.driver.Call.Method.FAIL;
import static dev.landfall.driver.Call.Method.NEXT_TUPLE;
import static dev.landfall.driver.Call.Method.OPEN;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.TopologyFailedException;
import dev.landfall.driver.Call;
import dev.landfall.driver.DriverTest;
import dev.landfall.driver.ScriptedBolt;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.RunMode;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.apache.storm.tuple.Values;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class RecoveryTest extends DriverTest {
  private final RuntimeException thrown = new IllegalStateException("Thrown on purpose");

  @Test
  void aBoltThatThrowsIsReplacedAndOnlyItsInputFails() {
    builder.setBolt("bolt", ScriptedBolt.relaying()).shuffleGrouping("spout");
    start(CLUSTER);
    driver.throwIn(driver.taskOf("bolt"), EXECUTE, thrown);

    process(1, 2, 3);

    assertThat(historyOf("bolt"))
        .containsExactly("0 OPEN", "0 EXECUTE", "0 CLOSE", "1 OPEN", "1 EXECUTE", "1 EXECUTE");
    assertThat(driver.values("spout", FAIL)).containsExactly(1);
    assertThat(driver.values("spout", ACK)).containsExactly(2, 3);
    assertThat(driver.errors("bolt")).singleElement().asString().contains("Thrown on purpose");
  }

  @Test
  void aTimeoutThatLooksLikeAnInterruptionIsAFailureLikeAnyOther() {
    startWithRelay();
    driver.throwIn(
        driver.taskOf("bolt"),
        EXECUTE,
        new UncheckedIOException(new InterruptedIOException("timeout")));

    process(1, 2);

    assertThat(driver.values("spout", FAIL)).containsExactly(1);
    assertThat(driver.values("spout", ACK)).containsExactly(2);
  }

  @Test
  void aWrappedOutOfMemoryErrorEndsTheWorker() {
    startWithRelay();
    driver.throwIn(driver.taskOf("bolt"), EXECUTE, new CompletionException(new OutOfMemoryError()));

    assertThatThrownBy(() -> process(1)).hasRootCauseInstanceOf(OutOfMemoryError.class);
    assertThat(driver.calls("bolt", OPEN)).hasSize(1);
  }

  @Test
  void theOtherTasksOfItsExecutorAreKept() {
    builder.setBolt("bolt", ScriptedBolt.relaying()).setNumTasks(2).allGrouping("spout");
    start(CLUSTER);
    driver.throwIn(driver.taskOf("bolt") + 1, EXECUTE, thrown);

    process(1);
    process(2);

    assertThat(historyOf("bolt")).containsExactly("0 OPEN", "0 EXECUTE", "0 EXECUTE");
    assertThat(driver.values("spout", ACK)).containsExactly(2);
  }

  @Test
  void theBackOffDoublesAndStartsOverAfterAQuietTime() {
    startWithRelay();

    IntStream.range(0, 5).forEach(this::workAndThrow);
    driver.advanceTime(ofSeconds(11));
    workAndThrow(5);

    List<Call> closed = driver.calls("bolt", CLOSE);
    List<Call> opened = driver.calls("bolt", OPEN);
    assertThat(
            IntStream.range(0, closed.size())
                .mapToLong(i -> opened.get(i + 1).time().minus(closed.get(i).time()).toMillis()))
        .containsExactly(100L, 200L, 400L, 800L, 1600L, 100L);
  }

  @Test
  void theEighthFailureInARowReplacesTheWorker() {
    startWithRelay();
    IntStream.range(0, 7).forEach(this::workAndThrow);

    assertReplacesWorker(() -> workAndThrow(7), "8 times in a row");
  }

  @Test
  void failuresFarApartNeverReplaceTheWorker() {
    startWithRelay();

    for (int n = 0; n < 10; n++) {
      workAndThrow(n);
      driver.advanceTime(ofSeconds(61));
    }

    assertThat(driver.calls("bolt", OPEN)).hasSize(11);
  }

  @ParameterizedTest
  @EnumSource(names = {"OPEN", "EXECUTE"})
  void aNewCopyThatFailsBeforeAnyWorkReplacesTheWorker(Call.Method method) {
    startWithRelay();
    driver.throwIn(driver.taskOf("bolt"), EXECUTE, thrown);
    driver.throwIn(driver.taskOf("bolt"), method, new IllegalStateException("The pool is closed"));

    assertReplacesWorker(() -> process(1, 2), "before it did any work");
    assertThat(driver.errors("bolt").get(0)).contains("The pool is closed");
  }

  @Test
  void anOldCopyThatThrowsInItsCleanupReplacesTheWorker() {
    startWithRelay();
    driver.throwIn(driver.taskOf("bolt"), EXECUTE, thrown);
    driver.throwIn(driver.taskOf("bolt"), CLOSE, new IllegalStateException());

    assertThatThrownBy(() -> process(1)).cause().hasMessageContaining("while it was closed");
    assertThat(driver.calls("bolt", OPEN)).hasSize(1);
  }

  @Test
  void aNewCopyThatAcksNothingReplacesTheWorkerAfterTheMessageTimeout() {
    builder
        .setBolt(
            "bolt",
            new ScriptedBolt(
                (input, out) -> {
                  if (input.getInteger(0) == 0) {
                    out.ack(input);
                  }
                }))
        .shuffleGrouping("spout");
    start(CLUSTER);
    workAndThrow(0);
    driver.advanceTime(ofMinutes(5));
    process(1);
    driver.advanceTime(ofSeconds(29));

    assertReplacesWorker(() -> driver.advanceTime(ofSeconds(3)), "nothing done in 30 seconds");
  }

  @Test
  void aNewCopyOfASpoutThatHangsReplacesTheWorker() {
    startWithRelay();
    driver.throwIn(driver.taskOf("spout"), NEXT_TUPLE, thrown);
    driver.advanceTime(ofMillis(50));
    driver.setActive(false);
    driver.advanceTime(ofMinutes(2));
    driver.stall(driver.taskOf("spout"), ofMinutes(2));

    assertReplacesWorker(() -> driver.advanceTime(ofSeconds(35)), "nothing done in 30 seconds");
  }

  @Test
  void aSuspendedWorkerTakesNoInputAndLetsNoTreeTimeOut() {
    builder.setBolt("bolt", ScriptedBolt.holding()).shuffleGrouping("spout");
    start(CLUSTER);
    process(1);

    driver.setSuspended(driver.taskOf("spout"), true);
    driver.pipeInput("spout", 2);
    driver.advanceTime(ofMinutes(5));
    assertThat(driver.values("bolt", EXECUTE)).containsExactly(1);

    driver.setSuspended(driver.taskOf("spout"), false);
    collectorOf("bolt").ack(inputOf("bolt", 0));
    driver.runUntilIdle();
    assertThat(driver.values("bolt", EXECUTE)).containsExactly(1, 2);
    assertThat(driver.values("spout", ACK)).containsExactly(1);
    assertThat(driver.values("spout", FAIL)).isEmpty();
  }

  @Test
  void lostTreesFailAtOnceAndLaterOnesAreKept() {
    builder.setBolt("bolt", ScriptedBolt.holding()).shuffleGrouping("spout");
    start(CLUSTER);
    process(1, 2);

    driver.failPendingTrees(driver.taskOf("spout"));
    process(3);

    assertThat(driver.values("spout", FAIL)).containsExactly(1, 2);
  }

  @Test
  void aDiscardedCopyCanNeitherEmitNorAck() {
    builder.setBolt("bolt", ScriptedBolt.holding()).shuffleGrouping("spout");
    builder.setBolt("last", ScriptedBolt.holding()).shuffleGrouping("bolt");
    start(CLUSTER);
    process(1);
    driver.throwIn(driver.taskOf("bolt"), EXECUTE, thrown);
    process(2);

    collectorOf("bolt").emit(new Values(9));
    collectorOf("bolt").ack(inputOf("bolt", 0));
    driver.advanceTime(ofMinutes(1));

    assertThat(driver.values("last", EXECUTE)).isEmpty();
    assertThat(driver.values("spout", FAIL)).containsExactly(2, 1);
  }

  @Test
  void aNewCopyOfASpoutIsActivatedAndIsNotToldOfTheOldCopysTrees() {
    builder.setBolt("bolt", ScriptedBolt.holding()).shuffleGrouping("spout");
    start(CLUSTER);
    process(1, 2);
    driver.throwIn(driver.taskOf("spout"), NEXT_TUPLE, thrown);
    driver.advanceTime(ofSeconds(1));

    collectorOf("bolt").ack(inputOf("bolt", 0));
    driver.advanceTime(ofMinutes(2));

    assertThat(historyOf("spout"))
        .containsExactly("0 OPEN", "0 ACTIVATE", "0 CLOSE", "1 OPEN", "1 ACTIVATE");
  }

  @Test
  void aLateFailForTheOldCopyOfASpoutDoesNotFailTheNewCopysTree() {
    builder.setBolt("bolt", ScriptedBolt.holding()).shuffleGrouping("spout");
    start(CLUSTER);
    process(1);
    driver.throwIn(driver.taskOf("spout"), NEXT_TUPLE, thrown);
    process(2);

    collectorOf("bolt").fail(inputOf("bolt", 0));
    collectorOf("bolt").ack(inputOf("bolt", 1));
    driver.runUntilIdle();

    assertThat(driver.values("spout", ACK)).containsExactly(2);
    assertThat(driver.values("spout", FAIL)).isEmpty();
  }

  @Test
  void theTreesOfALostWorkerTimeOutAndItsSuccessorTakesOver() {
    builder.setBolt("bolt", ScriptedBolt.holding()).shuffleGrouping("spout");
    conf.setNumWorkers(2);
    start(CLUSTER);
    process(1);

    driver.loseWorker(driver.taskOf("bolt"), ofSeconds(3));
    process(2);

    assertThat(historyOf("bolt")).containsExactly("0 OPEN", "0 EXECUTE", "1 OPEN", "1 EXECUTE");
    driver.advanceTime(ofMinutes(1));
    assertThat(historyOf("spout")).containsExactly("0 OPEN", "0 ACTIVATE", "0 FAIL", "0 FAIL");
  }

  @Test
  void anOutOfMemoryErrorFailsTheRunEvenOnACluster() {
    builder.setBolt("bolt", ScriptedBolt.relaying()).shuffleGrouping("spout");
    start(CLUSTER);
    driver.throwIn(driver.taskOf("bolt"), EXECUTE, new OutOfMemoryError("on purpose"));

    assertThatThrownBy(() -> process(1)).hasRootCauseInstanceOf(OutOfMemoryError.class);
  }

  @ParameterizedTest
  @MethodSource("modesWithoutRecovery")
  void elsewhereAnExceptionFailsTheRunAndNamesTheTask(RunMode mode) {
    builder.setBolt("bolt", ScriptedBolt.relaying()).shuffleGrouping("spout");
    start(mode);
    driver.throwIn(driver.taskOf("bolt"), EXECUTE, thrown);

    assertThatThrownBy(() -> process(1))
        .isInstanceOf(TopologyFailedException.class)
        .hasMessageStartingWith("Bolt \"bolt\", task 2, failed")
        .hasCause(thrown);
  }

  private void startWithRelay() {
    builder.setBolt("bolt", ScriptedBolt.relaying()).shuffleGrouping("spout");
    start(CLUSTER);
  }

  private void workAndThrow(int value) {
    process(value);
    driver.throwIn(driver.taskOf("bolt"), EXECUTE, thrown);
    process(value);
  }

  private static void assertReplacesWorker(ThrowingCallable action, String reason) {
    assertThatThrownBy(action)
        .hasMessageEndingWith("cannot be re-created in place")
        .cause()
        .hasMessageContaining(reason);
  }

  static List<RunMode> modesWithoutRecovery() {
    return List.of(LOCAL, new RunMode.Remote(), new RunMode.Embedded(Locality.ONE_JVM));
  }
}
