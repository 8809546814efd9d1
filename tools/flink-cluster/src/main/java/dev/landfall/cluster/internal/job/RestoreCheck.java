package dev.landfall.cluster.internal.job;

import dev.landfall.flink.internal.savepoint.SavepointMetadata;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.state.Restore;
import dev.landfall.internal.state.StateManifest;
import java.io.Serializable;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a savepoint that does not fit the topology. It runs on the JobManager, before Flink
 * itself opens that.
 */
record RestoreCheck(Restore restore, StateManifest topology) implements Serializable {
  static @Nullable RestoreCheck of(ReadableConfig users, Plan plan) {
    return users
        .getOptional(StateRecoveryOptions.SAVEPOINT_PATH)
        .map(
            path ->
                new RestoreCheck(
                    new Restore(
                        path, users.get(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE)),
                    StateManifest.of(plan)))
        .orElse(null);
  }

  void run() {
    SavepointMetadata saved = SavepointMetadata.read(restore.path());
    saved.requireOfLandfall(Call.OPERATORS);
    if (!restore.mayDropState()) {
      saved.manifest().ifPresent(manifest -> manifest.requireFit(topology));
    }
  }
}
