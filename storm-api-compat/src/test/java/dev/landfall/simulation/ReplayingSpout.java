package dev.landfall.simulation;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;

/** Reads its task's inputs from the {@link Oracle}, as from a log that outlives its worker. */
final class ReplayingSpout extends BaseRichSpout {
  private transient Oracle oracle;
  private transient Oracle.SpoutCopy copy;
  private transient SpoutOutputCollector out;
  private transient List<Integer> directTargets;

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    oracle = Oracle.of(context);
    copy = oracle.openSpout(context.getThisTaskId());
    out = collector;
    directTargets = RandomTopology.directTargets(context);
  }

  @Override
  public void nextTuple() {
    for (int burst = oracle.random.nextInt(1, 4); burst > 0 && !copy.unsent.isEmpty(); burst--) {
      Oracle.Root root = oracle.newRoot(copy, copy.unsent.remove());
      oracle.emit(
          Set.of(root),
          0,
          directTargets,
          values -> out.emit(values, root),
          (task, values) -> out.emitDirect(task, RandomTopology.DIRECT_STREAM, values, root));
    }
  }

  @Override
  public void ack(Object root) {
    oracle.acked(copy, (Oracle.Root) root);
  }

  @Override
  public void fail(Object root) {
    oracle.failed(copy, (Oracle.Root) root);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    RandomTopology.declare(declarer);
  }
}
