package dev.landfall.cluster.internal.client;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.flink.runtime.instance.SlotSharingGroupId;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.rest.messages.job.JobDetailsInfo.JobVertexDetailsInfo;

/** Counts a job's slots: each slot sharing group takes as many as its widest vertex. */
final class Slots {
  private Slots() {}

  /** For a job that is yet to be submitted. */
  static int of(JobGraph graph) {
    return sum(
        graph.getVertices(),
        vertex -> vertex.getSlotSharingGroup().getSlotSharingGroupId(),
        JobVertex::getParallelism);
  }

  /** For a job that the cluster has. */
  static int of(Iterable<JobVertexDetailsInfo> vertices) {
    return sum(
        vertices,
        JobVertexDetailsInfo::getSlotSharingGroupId,
        JobVertexDetailsInfo::getParallelism);
  }

  private static <V> int sum(
      Iterable<V> vertices, Function<V, SlotSharingGroupId> group, ToIntFunction<V> width) {
    Map<SlotSharingGroupId, Integer> widths = new HashMap<>();
    vertices.forEach(
        vertex -> widths.merge(group.apply(vertex), width.applyAsInt(vertex), Math::max));
    return widths.values().stream().mapToInt(Integer::intValue).sum();
  }
}
