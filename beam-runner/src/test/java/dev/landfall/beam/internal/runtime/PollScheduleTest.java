package dev.landfall.beam.internal.runtime;

import static dev.landfall.beam.internal.runtime.PollSchedule.RESTING_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PollScheduleTest {
  private final PollSchedule schedule = new PollSchedule();

  @Test
  void restsOnceABoltHasAnsweredItsInput() {
    for (int input = 0; input < 2; input++) {
      schedule.onInput(() -> {});
      schedule.onOutput();
      schedule.afterLook(true);

      assertThat(millis()).isEqualTo(RESTING_MILLIS);
    }
  }

  @Test
  void looksOftenUntilASlowBoltHasCaughtUp() {
    schedule.afterLook(true);
    schedule.onInput(() -> {});
    schedule.afterLook(false);
    assertThat(millis()).isLessThan(RESTING_MILLIS);

    schedule.onOutput();
    schedule.afterLook(true);
    assertThat(millis()).isEqualTo(RESTING_MILLIS);
  }

  @Test
  void neverRestsAgainAfterAnEmitWithoutInput() {
    schedule.afterLook(true);
    schedule.onOutput();
    schedule.afterLook(true);
    assertThat(millis()).isLessThan(RESTING_MILLIS);

    schedule.onInput(() -> {});
    schedule.afterLook(true);
    assertThat(millis()).isLessThan(RESTING_MILLIS);
  }

  @Test
  void anEmitWithoutInputCountsThoughInputComesBeforeTheNextLook() {
    schedule.afterLook(true);
    schedule.onInput(schedule::onOutput);
    schedule.afterLook(true);

    assertThat(millis()).isLessThan(RESTING_MILLIS);
  }

  private long millis() {
    return schedule.millisToNextLook(false, 1);
  }
}
