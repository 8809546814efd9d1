package dev.landfall.internal.workerprocess;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LeaseTest {
  private long nanos;
  private boolean isHeld;
  private final Lease lease = new Lease(() -> nanos, held -> isHeld = held);

  @Test
  void itHoldsOnlyWhileTheWorkerIsLinked() {
    lease.renew();
    assertThat(isHeld).isFalse();
    lease.confirm(true, 0);
    assertThat(isHeld).isTrue();
    lease.confirm(false, 0);
    assertThat(isHeld).isFalse();
  }

  @Test
  void aSlowStartIsNoLapseAndPingsKeepIt() {
    nanos += 2 * Lease.TERM.toNanos();
    lease.renew();
    lease.confirm(true, 0);
    for (int ping = 0; ping < 10; ping++) {
      nanos += Lease.TERM.toNanos();
      lease.renew();
    }
    assertThat(isHeld).isTrue();
    assertThat(lease.lapses()).isZero();
  }

  @Test
  void afterASilenceNoPingAndNoEarlierConfirmationRestoresIt() {
    lease.renew();
    lease.confirm(true, 0);
    nanos += Lease.TERM.toNanos() + 1;
    lease.check();
    assertThat(isHeld).isFalse();

    lease.renew();
    lease.confirm(true, 0);
    assertThat(isHeld).isFalse();

    lease.confirm(true, lease.lapses());
    assertThat(isHeld).isTrue();
  }

  @Test
  void aPingThatWaitedWhileTheWorkerWasFrozenDoesNotHideTheSilence() {
    lease.renew();
    lease.confirm(true, 0);
    nanos += Lease.TERM.toNanos() + 1;

    lease.renew();

    assertThat(isHeld).isFalse();
    assertThat(lease.lapses()).isOne();
  }
}
