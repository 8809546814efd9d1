package dev.landfall.flink.internal.flinkapi;

import dev.landfall.internal.launch.Job;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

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
          return start(env, conf, name, slots);
        });
  }

  /** Unlike a local environment, this has removed the cluster's files when the job has stopped. */
  private static Job start(
      StreamExecutionEnvironment env, Configuration conf, String name, int slots) throws Exception {
    StreamGraph graph = env.getStreamGraph();
    graph.setJobName(name);
    // With an empty class path Flink would use the system loader, which is the topology's.
    graph.setClasspath(
        List.of(MiniClusterJobs.class.getProtectionDomain().getCodeSource().getLocation()));
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(conf)
                .setNumSlotsPerTaskManager(slots)
                .build());
    try {
      cluster.start();
      // A JobGraph would be copied by a recursion along its edges, which a long chain overflows.
      JobID id = cluster.submitJob(graph).get().getJobID();
      CompletableFuture<?> result =
          cluster
              .requestJobResult(id)
              .thenAccept(
                  ended ->
                      ended
                          .getSerializedThrowable()
                          .ifPresent(
                              failure -> {
                                throw new CompletionException(failure);
                              }));
      return new Job(result, cluster);
    } catch (Exception e) {
      cluster.close();
      throw e;
    }
  }
}
