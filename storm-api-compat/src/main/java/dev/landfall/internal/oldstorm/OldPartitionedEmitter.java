package dev.landfall.internal.oldstorm;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.spout.IPartitionedTridentSpout;
import org.apache.storm.trident.spout.ISpoutPartition;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.jspecify.annotations.Nullable;

/** Is added to a transactional Trident emitter that emits one partition at a time. */
public interface OldPartitionedEmitter
    extends IPartitionedTridentSpout.Emitter<Object, ISpoutPartition, Object> {
  Object emitPartitionBatchNew(
      TransactionAttempt tx,
      TridentCollector collector,
      ISpoutPartition partition,
      @Nullable Object lastMeta);

  void emitPartitionBatch(
      TransactionAttempt tx, TridentCollector collector, ISpoutPartition partition, Object meta);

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
                emitPartitionBatchNew(
                    tx, collector, each, OldNumbers.inMetadata(lastMetas.get(each)))));
    return metas;
  }

  /** Such emitters never saw a null here: a partition that had no batch then gets none now. */
  @Override
  default void reEmitPartitionBatch(
      TransactionAttempt tx,
      TridentCollector collector,
      ISpoutPartition partition,
      @Nullable Object meta) {
    if (meta != null) {
      emitPartitionBatch(tx, collector, partition, requireNonNull(OldNumbers.inMetadata(meta)));
    }
  }
}
