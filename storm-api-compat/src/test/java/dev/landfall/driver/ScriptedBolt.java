package dev.landfall.driver;

import java.io.Serializable;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;

/** A bolt whose {@code execute} is a lambda. It declares the field "n", and ignores ticks. */
public final class ScriptedBolt extends BaseRichBolt {
  /** Must capture nothing but constants. */
  public interface Script extends Serializable {
    void execute(Tuple input, OutputCollector out);
  }

  private final Script script;
  private transient OutputCollector out;

  public ScriptedBolt(Script script) {
    this.script = script;
  }

  /** Passes each input on, anchored, and acks it. */
  public static ScriptedBolt relaying() {
    return new ScriptedBolt(
        (input, out) -> {
          out.emit(input, input.getValues());
          out.ack(input);
        });
  }

  /** Neither acks nor fails, which leaves that to the test. */
  public static ScriptedBolt holding() {
    return new ScriptedBolt((input, out) -> {});
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    out = collector;
  }

  @Override
  public void execute(Tuple input) {
    if (!TupleUtils.isTick(input)) {
      script.execute(input, out);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("n"));
  }
}
