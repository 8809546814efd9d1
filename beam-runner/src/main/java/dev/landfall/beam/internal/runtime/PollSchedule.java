package dev.landfall.beam.internal.runtime;

/**
 * When to look again for the output of one bolt's executor. Most bolts emit only while they execute
 * their input, so they need few looks once they have caught up. A bolt that has emitted after that,
 * at a tick, in a cycle or from a thread of its own, gets the usual pace for good. Thread safe.
 */
final class PollSchedule {
  /** While no output is expected, a look only notices failures and a bolt's first such emit. */
  static final long RESTING_MILLIS = 250;

  private volatile long lastWorkNanos = System.nanoTime();
  private volatile boolean isResting;
  private volatile boolean emitsAtRest;

  /** At rest it has a last {@code look}, whose finds would else pass for answers to this input. */
  void onInput(Runnable look) {
    if (isResting && !emitsAtRest) {
      look.run();
    }
    lastWorkNanos = System.nanoTime();
    isResting = false;
  }

  void onOutput() {
    lastWorkNanos = System.nanoTime();
    if (isResting) {
      emitsAtRest = true;
    }
  }

  /** {@code wasCaughtUp} is from before the look, so that the look has found all that was due. */
  void afterLook(boolean wasCaughtUp) {
    isResting = wasCaughtUp;
  }

  /** For the parameters, see {@link PollTimers#millisAfter}. */
  long millisToNextLook(boolean isDirectRunner, int timers) {
    long usual = PollTimers.millisAfter(lastWorkNanos, isDirectRunner, timers);
    return isResting && !emitsAtRest && !isDirectRunner ? Math.max(usual, RESTING_MILLIS) : usual;
  }
}
