package dev.landfall.cluster.internal.client;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/**
 * A job that is ready to be submitted. Each major version of Flink takes another form, and a
 * subclass is loaded only on its own.
 */
abstract class PreparedJob {
  final StreamGraph graph;
  final JobID id = new JobID();
  private @Nullable String savepoint;

  private PreparedJob(StreamGraph graph) {
    this.graph = graph;
  }

  /** {@code loader} has the job's classes, and may be closed afterwards. */
  static PreparedJob of(StreamGraph graph, List<Path> jars, ClassLoader loader) throws IOException {
    List<org.apache.flink.core.fs.Path> files =
        jars.stream().map(jar -> new org.apache.flink.core.fs.Path(jar.toUri())).toList();
    return FlinkCluster.ownRelease().isFlink1()
        ? new OfFlink1(graph, files, loader)
        : new OfFlink2(graph, files);
  }

  String name() {
    return graph.getJobName();
  }

  /** Has the job start from that savepoint, and remove it once it needs it no more. */
  void takeOver(String path) {
    savepoint = path;
    // By name, since the type of the mode differs between the versions.
    restore(
        SavepointRestoreSettings.fromConfiguration(
            Configuration.fromMap(Map.of("execution.state-recovery.claim-mode", "CLAIM"))
                .set(StateRecoveryOptions.SAVEPOINT_PATH, path)
                .set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, true)));
  }

  /** Returns the one that it {@linkplain #takeOver takes over}. */
  Optional<String> savepoint() {
    return Optional.ofNullable(savepoint);
  }

  abstract CompletableFuture<?> submitTo(RestClusterClient<String> client);

  abstract void restore(SavepointRestoreSettings settings);

  /**
   * The JobManager makes the JobGraph, which would be serialized by a recursion along its edges
   * that a long chain overflows.
   */
  private static final class OfFlink2 extends PreparedJob {
    OfFlink2(StreamGraph graph, List<org.apache.flink.core.fs.Path> jars) throws IOException {
      super(graph);
      graph.setJobId(id);
      jars.forEach(graph::addJar);
      graph.serializeUserDefinedInstances();
    }

    @Override
    CompletableFuture<?> submitTo(RestClusterClient<String> client) {
      return client.submitJob(graph);
    }

    @Override
    void restore(SavepointRestoreSettings settings) {
      graph.setSavepointRestoreSettings(settings);
    }
  }

  private static final class OfFlink1 extends PreparedJob {
    private final JobGraph jobGraph;

    OfFlink1(StreamGraph graph, List<org.apache.flink.core.fs.Path> jars, ClassLoader loader) {
      super(graph);
      jobGraph = graph.getJobGraph(loader, id);
      jars.forEach(jobGraph::addJar);
    }

    /** The method has this parameter only in Flink 1. */
    @Override
    CompletableFuture<?> submitTo(RestClusterClient<String> client) {
      try {
        return (CompletableFuture<?>)
            RestClusterClient.class.getMethod("submitJob", JobGraph.class).invoke(client, jobGraph);
      } catch (ReflectiveOperationException e) {
        return CompletableFuture.failedFuture(e);
      }
    }

    @Override
    void restore(SavepointRestoreSettings settings) {
      jobGraph.setSavepointRestoreSettings(settings);
    }
  }
}
