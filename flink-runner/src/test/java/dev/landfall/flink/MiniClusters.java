package dev.landfall.flink;

import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.test.junit5.MiniClusterExtension;

final class MiniClusters {
  private MiniClusters() {}

  /**
   * Moves what follows out of the source's task. If that task fails, Flink may report a lost event
   * in place of the cause.
   */
  static <T> DataStream<T> apart(DataStream<T> source) {
    return source
        .map(record -> record, source.getType())
        .setParallelism(source.getParallelism())
        .startNewChain();
  }

  /** Returns a MiniCluster on loopback whose slots are spread over two TaskManagers. */
  static MiniClusterExtension withSlots(int slots) {
    Configuration conf = new Configuration();
    Stream.of(
            JobManagerOptions.BIND_HOST,
            TaskManagerOptions.BIND_HOST,
            TaskManagerOptions.HOST,
            RestOptions.BIND_ADDRESS,
            RestOptions.ADDRESS)
        .forEach(option -> conf.set(option, "127.0.0.1"));
    conf.set(TaskManagerOptions.MEMORY_SEGMENT_SIZE, MemorySize.parse("4kb"));
    return new MiniClusterExtension(
        new MiniClusterResourceConfiguration.Builder()
            .setConfiguration(conf)
            .setNumberTaskManagers(2)
            .setNumberSlotsPerTaskManager(slots / 2)
            .build());
  }
}
