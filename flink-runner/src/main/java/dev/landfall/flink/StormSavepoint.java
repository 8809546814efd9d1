package dev.landfall.flink;

import dev.landfall.flink.internal.savepoint.EntryDecoder;
import dev.landfall.flink.internal.savepoint.EntryReader;
import dev.landfall.flink.internal.savepoint.SavepointMetadata;
import dev.landfall.internal.state.StateManifest;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.storm.spout.CheckpointSpout;

/**
 * The state of a topology's stateful bolts in a savepoint, as input for a Flink program. It needs
 * {@code flink-state-processor-api} and the classes of the keys and values on the class path.
 *
 * <pre>{@code
 * DataStream<Tuple2<String, Long>> counts =
 *     StormSavepoint.at(path).read(env, "count", Types.STRING, Types.LONG);
 * }</pre>
 *
 * <p>The environment's state backend opens the savepoint. The default one holds a share of it on
 * the heap, and cannot open a checkpoint of RocksDB's. Each method throws {@link
 * IllegalArgumentException} with the cause and the remedy.
 */
public final class StormSavepoint {
  private final String path;
  private final StateManifest manifest;
  private final Map<String, Object> conf;

  private StormSavepoint(String path, StateManifest manifest, Map<String, Object> conf) {
    this.path = path;
    this.manifest = manifest;
    this.conf = conf;
  }

  /**
   * Opens the folder that {@code landfall kill --savepoint} has printed, on any file system that
   * Flink has.
   */
  public static StormSavepoint at(String path) {
    return new StormSavepoint(path, SavepointMetadata.read(path).requireManifest(), Map.of());
  }

  /**
   * Returns the same savepoint, to be read with the Kryo serializers that the topology's conf
   * registers.
   */
  public StormSavepoint withConf(Map<String, Object> topologyConf) {
    return new StormSavepoint(path, manifest, new HashMap<>(topologyConf));
  }

  /**
   * Returns the ids that a bolt's tasks had, by their index. Storm's providers name a task's state
   * by its id.
   */
  public List<Integer> taskIds(String bolt) {
    Map<String, List<Integer>> bolts = new TreeMap<>(manifest.tasks());
    bolts.remove(CheckpointSpout.CHECKPOINT_COMPONENT_ID);
    List<Integer> ids = bolts.get(bolt);
    if (ids == null) {
      throw new IllegalArgumentException(
          "The savepoint has no state of \"%s\". Choose among %s.".formatted(bolt, bolts.keySet()));
    }
    return ids;
  }

  /**
   * Returns, as a bounded stream, the keys and values of the {@code KeyValueState} of all the
   * bolt's tasks.
   */
  public <K, V> DataStream<Tuple2<K, V>> read(
      StreamExecutionEnvironment env,
      String bolt,
      TypeInformation<K> keyType,
      TypeInformation<V> valueType)
      throws IOException {
    return read(
        env,
        IntStream.range(0, taskIds(bolt).size())
            .mapToObj(index -> StateManifest.keyOf(bolt, index))
            .toList(),
        keyType,
        valueType);
  }

  /** The same for the one task of that id. */
  public <K, V> DataStream<Tuple2<K, V>> readTask(
      StreamExecutionEnvironment env,
      String bolt,
      int taskId,
      TypeInformation<K> keyType,
      TypeInformation<V> valueType)
      throws IOException {
    int index = taskIds(bolt).indexOf(taskId);
    if (index < 0) {
      throw new IllegalArgumentException(
          "\"%s\" had no task %d. Choose among %s.".formatted(bolt, taskId, taskIds(bolt)));
    }
    return read(env, List.of(StateManifest.keyOf(bolt, index)), keyType, valueType);
  }

  private <K, V> DataStream<Tuple2<K, V>> read(
      StreamExecutionEnvironment env,
      List<String> tasks,
      TypeInformation<K> keyType,
      TypeInformation<V> valueType)
      throws IOException {
    return EntryReader.addTo(env, path, tasks)
        .flatMap(
            new EntryDecoder<>(conf, keyType.getTypeClass(), valueType.getTypeClass()),
            Types.TUPLE(keyType, valueType));
  }
}
