package dev.landfall.conformance.broken;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.Settings;
import dev.landfall.conformance.internal.report.Suite;
import dev.landfall.conformance.internal.report.SuiteReport;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The suite can fail: each broken router is caught by its rule, and passes a rule beside it. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("full")
class BrokenRouterTest {
  @Test
  void absForFloorMod() {
    assertThat(failure(Fault.ABS_FOR_FLOOR_MOD, "3.5", "3.1"))
        .contains("index of the task that got key");
  }

  @Test
  void taskIdsOffByOne() {
    assertThat(failure(Fault.IDS_OFF_BY_ONE, "2.2", "2.5"))
        .contains("task ids of 1st, Capped, b10, b9 and spout", "[[2, 3], [4, 5], [8]");
  }

  @Test
  void lostBroadcastCopy() {
    assertThat(failure(Fault.LOST_BROADCAST_COPY, "3.7", "3.1"))
        .contains("copies that each task got", "[239, 240, 240]");
  }

  @Test
  void reorderedStreams() {
    assertThat(failure(Fault.REORDERED_STREAMS, "4.5", "2.5"))
        .contains("order of arrival across streams")
        .containsIgnoringWhitespaces("but was: [\"1\", \"0\", \"2\"");
  }

  @Test
  void droppedFail() {
    assertThat(failure(Fault.DROPPED_FAIL, "6.2", "6.7"))
        .contains("to be acked or failed", "ack=")
        .doesNotContain("fail=");
  }

  private static String failure(Fault fault, String catching, String unaffected) {
    SuiteReport report =
        new Suite(
                Map.of(
                    Settings.PREFIX + "engines",
                    fault.name(),
                    Settings.PREFIX + "rules",
                    catching + "," + unaffected,
                    Settings.PREFIX + "patience",
                    fault == Fault.DROPPED_FAIL ? "10" : "60"))
            .run(new PrintStream(OutputStream.nullOutputStream()));
    assertThat(report.results())
        .extracting(result -> result.rule() + " " + result.verdict())
        .containsExactlyInAnyOrder(catching + " fail", unaffected + " pass");
    return report.results().stream()
        .filter(result -> result.rule().equals(catching))
        .findFirst()
        .orElseThrow()
        .failure();
  }
}
