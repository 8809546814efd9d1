package dev.landfall.dist.programs;

import java.util.Map;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;

/** Counts in Storm's state. At the signal "throw before commit" it throws after a prepare. */
final class StatefulBolt extends BaseStatefulBolt<KeyValueState<String, Long>> {
  private transient KeyValueState<String, Long> state;
  private transient OutputCollector out;
  private transient TaskLog log;
  private boolean isPrepared;

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    out = collector;
    log = new TaskLog(conf, context);
    log.recordWorker(context.getThisTaskIndex());
  }

  @Override
  public void initState(KeyValueState<String, Long> restored) {
    state = restored;
  }

  @Override
  public void execute(Tuple input) {
    if (isPrepared && log.consumeSignal("throw before commit")) {
      throw new IllegalStateException("Thrown on purpose");
    }
    state.put("count", state.get("count", 0L) + 1);
    log.write("count", input.getLong(0) + " " + state.get("count"));
    out.ack(input);
  }

  @Override
  public void prePrepare(long txid) {
    isPrepared = true;
    Utils.sleep(150); // The spout's next ids then come before the commit.
  }

  @Override
  public void preCommit(long txid) {
    isPrepared = false;
  }
}
