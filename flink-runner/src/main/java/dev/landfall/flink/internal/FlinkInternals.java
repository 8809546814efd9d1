package dev.landfall.flink.internal;

import dev.landfall.internal.launch.Job;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Every use of a Flink API that is not public, so that a new Flink breaks one file at most. */
final class FlinkInternals {
  private FlinkInternals() {}

  /** Puts equal subtasks of all operators with this key into one slot. */
  static void coLocate(DataStream<?> operator, String key) {
    operator.getTransformation().setCoLocationGroupKey(key);
  }

  /** Returns for each subtask the smallest int key that {@code keyBy} sends there. */
  static int[] keysBySubtask(int parallelism, int maxParallelism) {
    int[] keys = new int[parallelism];
    Arrays.fill(keys, -1);
    for (int key = 0, missing = parallelism; missing > 0; key++) {
      int subtask =
          KeyGroupRangeAssignment.assignKeyToParallelOperator(key, maxParallelism, parallelism);
      if (keys[subtask] < 0) {
        keys[subtask] = key;
        missing--;
      }
    }
    return keys;
  }

  /** Unlike a local environment, this has removed the cluster's files when the job has stopped. */
  static Job runOnMiniCluster(
      StreamExecutionEnvironment env, Configuration conf, String name, int slots) throws Exception {
    StreamGraph graph = env.getStreamGraph();
    graph.setJobName(name);
    // With an empty class path Flink would use the system loader, which is the topology's.
    graph.setClasspath(
        List.of(FlinkInternals.class.getProtectionDomain().getCodeSource().getLocation()));
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(conf)
                .setNumSlotsPerTaskManager(slots)
                .build());
    try {
      cluster.start();
      JobID id = cluster.submitJob(graph.getJobGraph()).get().getJobID();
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
      return new Job(true, result, cluster);
    } catch (Exception e) {
      cluster.close();
      throw e;
    }
  }

  /** An operator that does not see the records in which Flink wraps its values. */
  abstract static class Operator<I, O> extends AbstractStreamOperator<O>
      implements OneInputStreamOperator<I, O> {
    private static final long serialVersionUID = 1L;

    Operator(StreamOperatorParameters<O> parameters) {
      super(parameters);
    }

    abstract void process(I value) throws Exception;

    @Override
    public final void processElement(StreamRecord<I> record) throws Exception {
      process(record.getValue());
    }

    final <T> void emit(OutputTag<T> tag, T value) {
      output.collect(tag, new StreamRecord<>(value));
    }
  }
}
