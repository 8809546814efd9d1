package dev.landfall.cluster.internal.state;

import dev.landfall.flink.internal.savepoint.StateFormat;
import dev.landfall.internal.plan.DurableState;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.runtime.state.StateBackendFactory;
import org.apache.flink.runtime.state.StateBackendLoader;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.util.DynamicCodeLoadingException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the {@link StateOperator} RocksDB, whose checkpoints are incremental. Beam's keyed
 * operators store nothing, and get the heap.
 */
public final class JobStateBackend implements StateBackend {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(JobStateBackend.class);

  /**
   * The slot's managed memory is the worker's. The store is hardly ever read, so it compacts as
   * little as it can.
   */
  private static final Map<String, String> ROCKSDB_DEFAULTS =
      Map.of(
          "state.backend.rocksdb.memory.fixed-per-slot",
          DurableState.BACKEND_MEGABYTES + "mb",
          "state.backend.rocksdb.writebuffer.size",
          "16mb",
          "state.backend.rocksdb.compaction.style",
          "UNIVERSAL",
          // By name, since this Flink may lack its interface.
          "state.backend.rocksdb.options-factory",
          "dev.landfall.cluster.internal.state.RareCompactions");

  private final StateBackend heap = new HashMapStateBackend();
  private final StateBackend ofState;

  private JobStateBackend(Optional<StateBackend> rocksDb) {
    ofState = rocksDb.orElse(heap);
  }

  /** Flink makes it by the name in {@code state.backend.type}. */
  public static final class Factory implements StateBackendFactory<JobStateBackend> {
    @Override
    public JobStateBackend createFromConfig(ReadableConfig given, ClassLoader loader)
        throws IOException {
      Configuration conf = Configuration.fromMap(ROCKSDB_DEFAULTS);
      conf.addAll(Configuration.fromMap(given.toMap()));
      conf.set(StateBackendOptions.STATE_BACKEND, "rocksdb")
          .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true);
      try {
        return new JobStateBackend(
            Optional.of(StateBackendLoader.loadStateBackendFromConfig(conf, loader, null)));
      } catch (DynamicCodeLoadingException notInThisFlink) {
        return new JobStateBackend(Optional.empty());
      }
    }
  }

  @Override
  public <K> CheckpointableKeyedStateBackend<K> createKeyedStateBackend(
      KeyedStateBackendParameters<K> parameters) throws Exception {
    if (!parameters
        .getOperatorIdentifier()
        .contains(StateFormat.idOf(StateFormat.UID).toString())) {
      return heap.createKeyedStateBackend(parameters);
    }
    if (ofState.equals(heap)) {
      LOG.warn(
          "This Flink lacks RocksDB, so the TaskManager's heap holds Storm's state, and each checkpoint writes all of it. Put flink-statebackend-rocksdb into its lib folder.");
    }
    return ofState.createKeyedStateBackend(parameters);
  }

  @Override
  public OperatorStateBackend createOperatorStateBackend(OperatorStateBackendParameters parameters)
      throws Exception {
    return heap.createOperatorStateBackend(parameters);
  }

  @Override
  public boolean supportsNoClaimRestoreMode() {
    return true;
  }

  @Override
  public boolean supportsSavepointFormat(SavepointFormatType format) {
    return true;
  }
}
