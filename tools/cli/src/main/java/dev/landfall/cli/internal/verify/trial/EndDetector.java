package dev.landfall.cli.internal.verify.trial;

import dev.landfall.cli.internal.verify.trial.TrialState.Progress;
import java.time.Duration;
import java.util.Optional;

/**
 * Decides when a trial is over. Time is counted in polls, so that a pause of the whole JVM is not
 * taken for quiet.
 */
final class EndDetector {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration START = Duration.ofMinutes(3);
  private static final Duration STUCK = Duration.ofMinutes(1);
  private static final Duration LONGEST = Duration.ofMinutes(10);

  /** How much longer to wait for acks, which a bolt may hold back, or for emits to stop. */
  private static final Duration EXTRA_WAIT = Duration.ofSeconds(10);

  private final TrialState state;
  private final Trial trial;
  private Duration running = Duration.ZERO;
  private Duration still = Duration.ZERO;
  private Duration caughtUp = Duration.ZERO;

  EndDetector(TrialState state) {
    this.state = state;
    trial = state.trial;
  }

  TrialOutcome awaitEnd() throws InterruptedException {
    Progress before = state.progress();
    for (Duration waited = Duration.ZERO; ; waited = waited.plus(POLL)) {
      Thread.sleep(POLL.toMillis());
      Progress now = state.progress();
      if (now.problem() != null) {
        return TrialOutcome.failed(now.problem());
      }
      if (now.starts() >= trial.starters()) {
        running = running.plus(POLL);
        Optional<TrialOutcome> end =
            trial.kind() == Trial.Kind.RECORD ? endOfRecording(now) : endOfReplay(before, now);
        if (end.isPresent()) {
          return end.get();
        }
      } else if (isPast(waited, START)) {
        return TrialOutcome.failed(
            "not all spouts had started after %d minutes. See what their open waits for, with --engine-log."
                .formatted(START.toMinutes()));
      }
      before = now;
    }
  }

  private Optional<TrialOutcome> endOfRecording(Progress now) {
    return now.finishes() >= trial.spoutTasks() || isPast(running, trial.bounds().time())
        ? Optional.of(state.outcome(null, false))
        : Optional.empty();
  }

  private Optional<TrialOutcome> endOfReplay(Progress before, Progress now) {
    Duration quiet = trial.bounds().quiet();
    boolean hasWork = now.finishes() < trial.finishers() || !now.backlogs().isEmpty();
    boolean hadWork = before.finishes() < trial.finishers() || !before.backlogs().isEmpty();
    still = now.equals(before) ? still.plus(POLL) : Duration.ZERO;
    // A backlog that only one poll sees is a tuple that a bolt has emitted by the clock.
    caughtUp = hasWork && hadWork ? Duration.ZERO : caughtUp.plus(POLL);
    if (hasWork) {
      return isPast(still, STUCK.plus(quiet)) || isPast(running, LONGEST.plus(quiet))
          ? Optional.of(TrialOutcome.failed(describeWork(now)))
          : Optional.empty();
    }
    if (isPast(still, now.pending() > 0 ? quiet.plus(EXTRA_WAIT) : quiet)) {
      return Optional.of(state.outcome(null, false));
    }
    if (!isPast(still, quiet) && isPast(caughtUp, quiet.multipliedBy(2).plus(EXTRA_WAIT))) {
      return Optional.of(
          state.outcome(
              "tuples kept coming after the input had ended. Stub the bolt that emits by the clock.",
              true));
    }
    return Optional.empty();
  }

  private static String describeWork(Progress now) {
    return now.backlogs().isEmpty()
        ? "a Trident batch was never committed. Look for an operation that blocks, or that fails the batch each time."
        : "tuples were sent and never executed, so many for each bolt: %s. If it is only slow, stub it or record fewer tuples."
            .formatted(now.backlogs());
  }

  private static boolean isPast(Duration time, Duration limit) {
    return time.compareTo(limit) > 0;
  }
}
