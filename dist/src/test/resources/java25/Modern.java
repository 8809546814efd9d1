package com.example;

import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Time;

/** A program in the Java of release 25. With an argument, it needs more than Storm 2.8 has. */
public class Modern {
  public static void main(String[] args) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    builder.setBolt("print", args.length == 0 ? new Print() : new Ahead()).shuffleGrouping("words");
    StormSubmitter.submitTopology("modern", new Config(), builder.createTopology());
  }

  static class Print extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      IO.println("got a word on Java " + Runtime.version().feature());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  static class Ahead extends Print {
    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      Time.addedLater();
    }
  }
}
