package dev.landfall.examples;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/** Emits a list of rows once, shared out among its tasks, and replays the rows that fail. */
final class ListSpout extends BaseRichSpout {
  private static final long serialVersionUID = 1L;

  private final Fields fields;
  private final List<Values> rows;
  private final int rounds;
  private transient @Nullable SpoutOutputCollector collector;
  private int next;
  private int step;

  ListSpout(Fields fields, List<Values> rows, int rounds) {
    this.fields = fields;
    this.rows = rows;
    this.rounds = rounds;
  }

  /** Emits word0, word1 and so on. */
  static ListSpout ofWords(int count) {
    return new ListSpout(
        new Fields("word"),
        IntStream.range(0, count).mapToObj(i -> new Values("word" + i)).toList(),
        1);
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    this.collector = collector;
    next = context.getThisTaskIndex();
    step = context.getComponentTasks(context.getThisComponentId()).size();
  }

  @Override
  public void nextTuple() {
    if (next < rows.size() * rounds) {
      emit(next);
      next += step;
    }
  }

  @Override
  public void fail(Object id) {
    emit((Integer) id);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(fields);
  }

  private void emit(int position) {
    requireNonNull(collector).emit(rows.get(position % rows.size()), position);
  }
}
