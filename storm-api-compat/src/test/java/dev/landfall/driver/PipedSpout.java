package dev.landfall.driver;

import java.util.Map;
import java.util.Queue;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/**
 * Emits each value of {@link TopologyTestDriver#pipeInput} once, as the field "n" and as the
 * message id. It replays nothing.
 */
public final class PipedSpout extends BaseRichSpout {
  private transient Queue<Object> input;
  private transient SpoutOutputCollector out;

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    input = TopologyTestDriver.of(context).inputOf(context.getThisComponentId());
    out = collector;
  }

  @Override
  public void nextTuple() {
    Object next = input.poll();
    if (next != null) {
      out.emit(new Values(next), next);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("n"));
  }
}
