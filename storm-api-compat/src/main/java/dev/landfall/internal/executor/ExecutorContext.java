package dev.landfall.internal.executor;

import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.Inboxes;
import java.util.function.BooleanSupplier;

/**
 * What all executors of a run share in one JVM.
 *
 * @param timers for ticks, timeouts and metrics
 * @param loadTimers for a custom grouping's {@code refreshLoad}, which may block and must not hold
 *     up ticks and flushes
 * @param isCrowded whether so many executors share each core that their batches tend to be tiny
 */
public record ExecutorContext(
    Plan plan,
    RunState state,
    Inboxes inboxes,
    RuntimeServices services,
    Timers timers,
    Timers loadTimers,
    FlushTimer flushTimer,
    BooleanSupplier isCrowded) {}
