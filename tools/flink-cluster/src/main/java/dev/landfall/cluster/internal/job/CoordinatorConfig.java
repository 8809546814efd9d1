package dev.landfall.cluster.internal.job;

import dev.landfall.internal.plan.PackedPlan;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link TopologyCoordinator} knows of its job from the start.
 *
 * @param storage where the {@link StatusFolder} lies, or null without high availability
 * @param restoreCheck is null unless the job starts from a savepoint
 */
record CoordinatorConfig(
    PackedPlan packed,
    boolean isPackaged,
    long startedAtMillis,
    @Nullable String storage,
    @Nullable RestoreCheck restoreCheck)
    implements Serializable {}
