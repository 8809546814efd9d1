package dev.landfall.cluster.internal.state;

import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.plan.Plan;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateBackendOptions;

/** Flink's settings for a job that keeps Storm's state in its checkpoints. */
public final class StateSettings {
  private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(10);

  private StateSettings() {}

  public static Optional<String> directoryIn(ReadableConfig settings) {
    return settings.getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY);
  }

  /** Returns what the state needs, whatever the cluster has for its other jobs. */
  public static Configuration over(ReadableConfig users, Plan plan) {
    // A commit asks for its checkpoint at once. The periodic ones make up for a failure.
    Duration interval =
        Collections.min(
            List.of(
                Confs.messageTimeout(plan.submission().conf()).dividedBy(10),
                LONGEST_INTERVAL,
                users
                    .getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
                    .filter(own -> !own.isZero())
                    .orElse(LONGEST_INTERVAL)));
    return new Configuration()
        .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, interval)
        // Each ack would wait for the pause.
        .set(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS, Duration.ZERO)
        .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, directoryIn(users).orElseThrow())
        .set(CheckpointingOptions.CHECKPOINT_STORAGE, "filesystem")
        // Or the loss of the job would lose acked updates.
        .set(
            CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
            ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION)
        .set(StateBackendOptions.STATE_BACKEND, JobStateBackend.Factory.class.getName());
  }
}
