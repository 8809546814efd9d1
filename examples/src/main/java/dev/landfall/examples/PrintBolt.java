package dev.landfall.examples;

import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;

/** Prints each tuple with the task that got it. */
final class PrintBolt extends BaseBasicBolt {
  private static final long serialVersionUID = 1L;

  private String task = "";

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context) {
    task = context.getThisComponentId() + " task " + context.getThisTaskId();
  }

  @Override
  public void execute(Tuple input, BasicOutputCollector collector) {
    System.out.println(task + " got " + input.getValues());
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
