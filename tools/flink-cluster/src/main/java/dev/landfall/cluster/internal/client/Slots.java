package dev.landfall.cluster.internal.client;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.flink.runtime.rest.messages.job.JobDetailsInfo.JobVertexDetailsInfo;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;

/** Counts a job's slots: each slot sharing group takes as many as its widest vertex. */
final class Slots {
  private Slots() {}

  /** For a job that is yet to be submitted. */
  static int of(StreamGraph graph) {
    return sum(graph.getStreamNodes(), StreamNode::getSlotSharingGroup, StreamNode::getParallelism);
  }

  /** For a job that the cluster has. */
  static int of(Iterable<JobVertexDetailsInfo> vertices) {
    return sum(
        vertices,
        JobVertexDetailsInfo::getSlotSharingGroupId,
        JobVertexDetailsInfo::getParallelism);
  }

  private static <V> int sum(Iterable<V> vertices, Function<V, ?> group, ToIntFunction<V> width) {
    Map<Object, Integer> widths = new HashMap<>();
    vertices.forEach(
        vertex -> widths.merge(group.apply(vertex), width.applyAsInt(vertex), Math::max));
    return widths.values().stream().mapToInt(Integer::intValue).sum();
  }
}
