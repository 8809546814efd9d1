package dev.landfall.cluster.internal.control;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.health.Health;
import dev.landfall.internal.health.WorkerHealth;
import dev.landfall.internal.worker.WorkerAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkerReportsTest {
  private final WorkerReports reports = new WorkerReports(1);

  @Test
  void eachLostTaskManagerIsARestartAndThreeAreACrashLoop() {
    report(60, 0);
    report(1, 1);
    report(60, 1);
    report(59, 1);
    assertThat(reports.health()).isEqualTo(new Health(Health.Condition.HEALTHY, 1, 1, 1, true));

    for (int i = 0; i < 3; i++) {
      reports.forget(0);
      report(0, 0);
      report(30, 0);
    }

    assertThat(reports.health()).isEqualTo(new Health(Health.Condition.CRASHING, 1, 1, 4, true));
  }

  private void report(int uptimeSeconds, int restarts) {
    reports.absorb(
        0,
        List.of(
            new WorkerHealth(
                0,
                new WorkerAddress("host", 6700),
                true,
                true,
                true,
                false,
                false,
                uptimeSeconds,
                restarts,
                List.of())));
  }
}
