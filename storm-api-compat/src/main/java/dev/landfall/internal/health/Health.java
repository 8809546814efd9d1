package dev.landfall.internal.health;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.com.google.common.base.Enums;

/**
 * Whether a topology really runs. It travels as the text in a summary's {@code sched_status}, which
 * clients of later releases read too.
 *
 * @param running how many workers have a process
 * @param restarts of the workers, also those for the loss of a TaskManager
 * @param hasStarted whether every task has been open at some time
 */
public record Health(
    Condition condition, int running, int workers, long restarts, boolean hasStarted) {
  private static final String NEVER_STARTED = ", never started";
  private static final Pattern TEXT =
      Pattern.compile(
          "(\\w+), (\\d{1,9}) of (\\d{1,9}) workers, (\\d{1,18}) restarts(" + NEVER_STARTED + ")?");

  /** Of two that apply, the earlier one counts. */
  public enum Condition {
    /** The job has not answered. */
    UNREACHABLE,
    /** The job is of a release that does not tell. */
    UNKNOWN,
    WAITING_FOR_SLOTS,
    /** A worker or its tasks fail again and again. */
    CRASHING,
    STARTING,
    RESTARTING,
    HEALTHY
  }

  /** {@code known} are the workers that a TaskManager has told of lately. */
  public static Health of(
      int workers, boolean hasAllSlots, boolean hasStarted, Collection<WorkerHealth> known) {
    Condition condition;
    if (!hasAllSlots) {
      condition = Condition.WAITING_FOR_SLOTS;
    } else if (known.stream().anyMatch(WorkerHealth::isCrashing)) {
      condition = Condition.CRASHING;
    } else if (known.stream().filter(WorkerHealth::isReady).count() == workers) {
      condition = Condition.HEALTHY;
    } else {
      condition = hasStarted ? Condition.RESTARTING : Condition.STARTING;
    }
    return new Health(
        condition,
        (int) known.stream().filter(WorkerHealth::isRunning).count(),
        workers,
        known.stream().mapToLong(WorkerHealth::restarts).sum(),
        hasStarted);
  }

  public static Health in(TopologySummary summary) {
    Matcher text = TEXT.matcher(requireNonNullElse(summary.get_sched_status(), ""));
    return text.matches()
        ? new Health(
            Enums.getIfPresent(Condition.class, text.group(1)).or(Condition.UNKNOWN),
            Integer.parseInt(text.group(2)),
            Integer.parseInt(text.group(3)),
            Long.parseLong(text.group(4)),
            text.group(5) == null)
        : new Health(
            Condition.UNKNOWN, summary.get_num_workers(), summary.get_num_workers(), 0, true);
  }

  public String text() {
    return condition
        + ", "
        + running
        + " of "
        + workers
        + " workers, "
        + restarts
        + " restarts"
        + (hasStarted ? "" : NEVER_STARTED);
  }
}
