package dev.landfall.internal.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.worker.WorkerAddress;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.utils.Time;
import org.junit.jupiter.api.Test;

class HealthTest {
  private static final WorkerHealth READY = worker(true, false);

  @Test
  void theWorstConditionCounts() {
    WorkerHealth down = worker(false, false);
    WorkerHealth crashing = worker(true, true);

    assertThat(Health.of(2, true, true, List.of(READY, READY)).text())
        .isEqualTo("HEALTHY, 2 of 2 workers, 6 restarts");
    assertThat(Health.of(2, true, true, List.of(READY, down)).text())
        .isEqualTo("RESTARTING, 1 of 2 workers, 6 restarts");
    assertThat(Health.of(2, true, false, List.of(READY)).text())
        .isEqualTo("STARTING, 1 of 2 workers, 3 restarts, never started");
    assertThat(Health.of(2, true, true, List.of(down, crashing)).condition())
        .isEqualTo(Health.Condition.CRASHING);
    assertThat(Health.of(2, false, true, List.of(crashing)).condition())
        .isEqualTo(Health.Condition.WAITING_FOR_SLOTS);
  }

  @Test
  void itPassesThroughASummaryAndIsUnknownForAnEarlierRelease() {
    var summary = new TopologySummary("id", "name", 9, 9, 3, 0, "ACTIVE");
    assertThat(Health.in(summary)).isEqualTo(new Health(Health.Condition.UNKNOWN, 3, 3, 0, true));

    var health = new Health(Health.Condition.CRASHING, 1, 3, 14, false);
    summary.set_sched_status(health.text());
    assertThat(Health.in(summary)).isEqualTo(health);
  }

  @Test
  void workersPassThroughJson() {
    List<WorkerHealth> workers = List.of(READY, worker(false, true));

    assertThat(HealthJson.read(HealthJson.write(workers))).isEqualTo(workers);
  }

  @Test
  void threeFailuresInFiveMinutesAreALoopUntilAMinuteIsQuiet() {
    try (var unused = new Time.SimulatedTime()) {
      var failures = new FailureHistory();
      failures.add(2);
      assertThat(failures.isCrashing()).isFalse();
      Time.advanceTimeSecs(301);
      failures.add(1);
      assertThat(failures.isCrashing()).isFalse();

      failures.add(2);
      assertThat(failures.isCrashing()).isTrue();
      Time.advanceTimeSecs(60);
      assertThat(failures.isCrashing()).isFalse();
    }
  }

  private static WorkerHealth worker(boolean isReady, boolean isCrashing) {
    return new WorkerHealth(
        1,
        new WorkerAddress("host", 6700),
        isReady,
        isReady,
        true,
        isCrashing,
        false,
        12,
        3,
        List.of(new TaskActivity(4, Map.of("\"spout\"", 1.5), 2, 3, 4, 0.25, 0.5, 1e-7)));
  }
}
