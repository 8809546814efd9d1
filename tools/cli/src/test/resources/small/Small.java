package com.example;

import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;

/** A program with a class in each role, for tests that change one class file of its jar. */
public class Small {
  public static void main(String[] args) throws Exception {
    StormSubmitter.submitTopology("small", new Config(), topology());
  }

  public static StormTopology topology() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    builder.setBolt("print", new Print()).shuffleGrouping("words");
    return builder.createTopology();
  }
}

interface Marker {}

abstract class Base extends BaseBasicBolt implements Marker {
  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}

class Print extends Base {
  @Override
  public void execute(Tuple input, BasicOutputCollector collector) {
    System.out.println(Helper.describe(input.getString(0)));
    try {
      System.out.println(Class.forName("com.example.ByName"));
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}

class Helper {
  static String describe(String word) {
    return "got " + word;
  }
}

class ByName {}

class Unused {}
