package dev.landfall.conformance.internal.probe;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.spout.IOpaquePartitionedTridentSpout;
import org.apache.storm.trident.spout.IPartitionedTridentSpout;
import org.apache.storm.trident.spout.ISpoutPartition;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/**
 * A log of two partitions for Trident, as a transactional or an opaque spout. Row {@code n} of each
 * has the fields txid, attempt, word and position, and its word is {@code w} and {@code n % 3}.
 *
 * <p>It records {@code batch} with partition, txid and the range of each batch, and {@code drained}
 * when a partition has no more.
 */
public final class ProbeTridentSpouts {
  /** The number of partitions. */
  public static final int PARTITIONS = 2;

  private static final Fields FIELDS = new Fields("txid", "attempt", "word", "position");
  private static final int BATCH = 4;

  private ProbeTridentSpouts() {}

  /** Returns a spout that replays a batch with the same rows. */
  public static IPartitionedTridentSpout<Integer, ISpoutPartition, List<Number>> transactional(
      int rows) {
    return new Transactional(rows);
  }

  /** Returns a spout that replays a batch with other rows. */
  public static IOpaquePartitionedTridentSpout<Integer, ISpoutPartition, List<Number>> opaque(
      int rows) {
    return new Opaque(rows);
  }

  private record Partition(String id) implements ISpoutPartition {
    @Override
    public String getId() {
      return id;
    }
  }

  static final class BatchCoordinator
      implements IPartitionedTridentSpout.Coordinator<Integer>,
          IOpaquePartitionedTridentSpout.Coordinator<Integer> {
    @Override
    public Integer getPartitionsForBatch() {
      return PARTITIONS;
    }

    @Override
    public boolean isReady(long txid) {
      return true;
    }

    @Override
    public void close() {}
  }

  /**
   * The emitter of both kinds of spout. The metadata of a batch is the position of its first row,
   * and the position after its last.
   */
  static final class BatchEmitter
      implements IPartitionedTridentSpout.Emitter<Integer, ISpoutPartition, List<Number>>,
          IOpaquePartitionedTridentSpout.Emitter<Integer, ISpoutPartition, List<Number>> {
    private final TraceWriter journal;
    private final int rows;
    private final boolean variesReplays;

    BatchEmitter(TraceWriter journal, int rows, boolean variesReplays) {
      this.journal = journal;
      this.rows = rows;
      this.variesReplays = variesReplays;
    }

    @Override
    public List<ISpoutPartition> getPartitionsForTask(
        int task, int tasks, List<ISpoutPartition> all) {
      return IPartitionedTridentSpout.Emitter.super.getPartitionsForTask(task, tasks, all);
    }

    @Override
    public List<ISpoutPartition> getOrderedPartitions(Integer count) {
      return IntStream.range(0, PARTITIONS)
          .<ISpoutPartition>mapToObj(id -> new Partition("p" + id))
          .toList();
    }

    @Override
    public Map<ISpoutPartition, List<Number>> emitBatchNew(
        TransactionAttempt tx,
        TridentCollector out,
        Set<ISpoutPartition> partitions,
        Map<ISpoutPartition, List<Number>> before) {
      Map<ISpoutPartition, List<Number>> ranges = new HashMap<>();
      for (ISpoutPartition partition : partitions) {
        List<Number> last = before.get(partition);
        int from = last == null ? 0 : last.get(1).intValue();
        List<Number> range =
            new ArrayList<>(
                List.of(
                    from, Math.min(rows, from + BATCH + (variesReplays ? tx.getAttemptId() : 0))));
        reEmitPartitionBatch(tx, out, partition, range);
        ranges.put(partition, range);
      }
      return ranges;
    }

    @Override
    public void reEmitPartitionBatch(
        TransactionAttempt tx,
        TridentCollector out,
        ISpoutPartition partition,
        @Nullable List<Number> range) {
      // Storm stores a batch's ranges one partition at a time, and a kill can come in between.
      if (range == null) {
        return;
      }
      int from = range.get(0).intValue();
      journal.record(
          from == rows ? "drained" : "batch",
          List.of(partition.getId(), tx.getTransactionId(), from, range.get(1)));
      for (int n = from; n < range.get(1).intValue(); n++) {
        out.emit(new Values(tx.getTransactionId(), tx.getAttemptId(), "w" + n % 3, n));
      }
    }

    @Override
    public void refreshPartitions(List<ISpoutPartition> partitions) {}

    @Override
    public void close() {
      journal.note("close");
    }
  }

  abstract static class Spout implements Serializable {
    private final int rows;

    Spout(int rows) {
      this.rows = rows;
    }

    public BatchCoordinator getCoordinator(Map<String, Object> conf, TopologyContext context) {
      return new BatchCoordinator();
    }

    public BatchEmitter getEmitter(Map<String, Object> conf, TopologyContext context) {
      return new BatchEmitter(TraceWriter.of(conf, context), rows, this instanceof Opaque);
    }

    public Map<String, Object> getComponentConfiguration() {
      return new HashMap<>();
    }

    public Fields getOutputFields() {
      return FIELDS;
    }
  }

  private static final class Transactional extends Spout
      implements IPartitionedTridentSpout<Integer, ISpoutPartition, List<Number>> {
    Transactional(int rows) {
      super(rows);
    }
  }

  private static final class Opaque extends Spout
      implements IOpaquePartitionedTridentSpout<Integer, ISpoutPartition, List<Number>> {
    Opaque(int rows) {
      super(rows);
    }
  }
}
