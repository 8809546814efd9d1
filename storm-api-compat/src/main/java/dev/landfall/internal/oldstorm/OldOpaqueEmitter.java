package dev.landfall.internal.oldstorm;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.spout.IOpaquePartitionedTridentSpout;
import org.apache.storm.trident.spout.ISpoutPartition;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.jspecify.annotations.Nullable;

/** Is added to an opaque Trident emitter that emits one partition at a time. */
public interface OldOpaqueEmitter
    extends IOpaquePartitionedTridentSpout.Emitter<Object, ISpoutPartition, Object> {
  Object emitPartitionBatch(
      TransactionAttempt tx,
      TridentCollector collector,
      ISpoutPartition partition,
      @Nullable Object lastMeta);

  @Override
  default Map<ISpoutPartition, Object> emitBatchNew(
      TransactionAttempt tx,
      TridentCollector collector,
      Set<ISpoutPartition> partitions,
      Map<ISpoutPartition, Object> lastMetas) {
    Map<ISpoutPartition, Object> metas = new HashMap<>();
    partitions.forEach(
        each ->
            metas.put(
                each,
                emitPartitionBatch(
                    tx, collector, each, OldNumbers.inMetadata(lastMetas.get(each)))));
    return metas;
  }
}
