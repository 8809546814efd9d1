package dev.landfall.flink.internal.savepoint;

import dev.landfall.internal.state.StateManifest;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.state.api.functions.KeyedStateBootstrapFunction;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.storm.messaging.netty.Context;

/**
 * Writes a new savepoint's state. It gets the key of each task, and finds the entries in this JVM.
 */
final class EntryWriter extends KeyedStateBootstrapFunction<String, String>
    implements CheckpointedFunction {
  private static final long serialVersionUID = 1L;

  private final StateManifest manifest;
  private final String job;

  EntryWriter(StateManifest manifest, String job) {
    this.manifest = manifest;
    this.job = job;
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    context
        .getOperatorStateStore()
        .getUnionListState(StateFormat.manifest())
        .update(List.of(manifest.toJson()));
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) {}

  @Override
  public void processElement(String task, Context context) throws Exception {
    getRuntimeContext()
        .getMapState(StateFormat.entries())
        .putAll(LocalSavepointFiles.tablesOf(job).getOrDefault(task, Map.of()));
  }
}
