package dev.landfall.migration;

import java.util.List;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Emits each word of a sentence. */
public final class SplitBolt extends BaseBasicBolt {
  private static final long serialVersionUID = 1L;

  static List<String> wordsOf(String sentence) {
    return List.of(sentence.split(" ", -1));
  }

  @Override
  public void execute(Tuple input, BasicOutputCollector collector) {
    wordsOf(input.getStringByField("sentence")).forEach(word -> collector.emit(new Values(word)));
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("word"));
  }
}
