package dev.landfall.flink.internal.flinkapi;

import dev.landfall.internal.launch.Job;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs a job on a MiniCluster of its own, which is bound to loopback. */
public final class MiniClusterJobs {
  private static final String LOOPBACK = "127.0.0.1";

  private MiniClusterJobs() {}

  public static Configuration settings() {
    return new Configuration()
        .set(JobManagerOptions.BIND_HOST, LOOPBACK)
        .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
        .set(TaskManagerOptions.HOST, LOOPBACK)
        .set(RestOptions.BIND_ADDRESS, LOOPBACK)
        .set(RestOptions.ADDRESS, LOOPBACK)
        .set(RestOptions.BIND_PORT, "0")
        .set(CoreOptions.CLASSLOADER_RESOLVE_ORDER, "parent-first")
        .set(RestartStrategyOptions.RESTART_STRATEGY, "none");
  }

  public static Job run(StreamExecutionEnvironment env, Configuration conf, String name, int slots)
      throws Exception {
    return Job.withTemporaryFolder(
        folder -> {
          conf.set(CoreOptions.TMP_DIRS, folder.toString());
          conf.set(WebOptions.TMP_DIR, folder.toString());
          return FlinkInternals.runOnMiniCluster(env, conf, name, slots);
        });
  }
}
