package dev.landfall.migration;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/** Emits a few sentences once. */
public final class SentenceSpout extends BaseRichSpout {
  static final List<String> SENTENCES =
      List.of(
          "the tide turns at seven", "seven ships wait in the bay", "the crew walks to the town");

  private static final long serialVersionUID = 1L;

  private transient @Nullable SpoutOutputCollector collector;
  private int next;

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    this.collector = collector;
  }

  @Override
  public void nextTuple() {
    if (next < SENTENCES.size()) {
      requireNonNull(collector).emit(new Values(SENTENCES.get(next)), next++);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("sentence"));
  }
}
