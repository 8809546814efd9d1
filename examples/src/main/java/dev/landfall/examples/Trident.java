package dev.landfall.examples;

import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.trident.Stream;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.BaseFilter;
import org.apache.storm.trident.operation.TridentOperationContext;
import org.apache.storm.trident.testing.FixedBatchSpout;
import org.apache.storm.trident.tuple.TridentTuple;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/**
 * Trident's repartitioning: prints the partition that each row of the actor "dave" reaches. The
 * argument is partitionBy (the default), shuffle, broadcast, global, batchGlobal, identity or
 * partition.
 */
public final class Trident {
  private static final int PARTITIONS = 5;

  private Trident() {}

  @SuppressWarnings("unchecked") // FixedBatchSpout takes generic varargs.
  public static void main(String[] args) throws Exception {
    String how = args.length == 0 ? "partitionBy" : args[0];
    FixedBatchSpout spout =
        new FixedBatchSpout(
            new Fields("actor", "text"),
            2,
            new Values("dave", "a"),
            new Values("dave", "bb"),
            new Values("dave", "ccc"),
            new Values("dave", "dddd"),
            new Values("erin", "e"));
    TridentTopology topology = new TridentTopology();
    repartition(topology.newStream("rows-" + how, spout), how)
        .filter(new PrintDave())
        .parallelismHint(PARTITIONS);

    Config conf = new Config();
    conf.setNumWorkers(2);
    conf.setNumAckers(1);
    StormSubmitter.submitTopology("trident-" + how, conf, topology.build());
  }

  private static Stream repartition(Stream rows, String how) {
    return switch (how) {
      case "partitionBy" -> rows.partitionBy(new Fields("actor"));
      case "shuffle" -> rows.shuffle();
      case "broadcast" -> rows.broadcast();
      case "global" -> rows.global();
      case "batchGlobal" -> rows.batchGlobal();
      case "partition" -> rows.partition(new ByTextLength());
      // It keeps a row's partition, so both sides need as many.
      case "identity" ->
          rows.partition(new ByTextLength())
              .project(new Fields("actor", "text"))
              .parallelismHint(PARTITIONS)
              .identityPartition();
      default -> throw new IllegalArgumentException("Unknown repartitioning: " + how);
    };
  }

  private static final class PrintDave extends BaseFilter {
    private static final long serialVersionUID = 1L;

    private int partition;

    @Override
    public void prepare(Map<String, Object> conf, TridentOperationContext context) {
      partition = context.getPartitionIndex();
    }

    @Override
    public boolean isKeep(TridentTuple row) {
      boolean isDave = row.getString(0).equals("dave");
      if (isDave) {
        System.out.println("partition " + partition + " got " + row.getString(1));
      }
      return isDave;
    }
  }

  private static final class ByTextLength implements CustomStreamGrouping {
    private static final long serialVersionUID = 1L;

    private List<Integer> targets = List.of();

    @Override
    public void prepare(
        WorkerTopologyContext context, GlobalStreamId stream, List<Integer> targetTasks) {
      targets = targetTasks;
    }

    @Override
    public List<Integer> chooseTasks(int sender, List<Object> values) {
      // Value 0 is Trident's batch id, and the row's own fields follow.
      return List.of(targets.get(values.get(2).toString().length() % targets.size()));
    }
  }
}
