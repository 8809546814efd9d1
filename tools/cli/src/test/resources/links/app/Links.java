package com.example;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.library.Lib;

/** Submits the topologies that its arguments name. Only "sound" can run. */
public final class Links {
  public static void main(String[] args) throws Exception {
    for (String name : args) {
      var builder = new TopologyBuilder();
      Map<String, Object> conf = new HashMap<>();
      builder.setSpout("words", new TestWordSpout());
      builder.setBolt("sound", new Sound()).shuffleGrouping("words");
      switch (name) {
        case "broken" -> {
          builder.setBolt("several", new Several()).shuffleGrouping("words");
          builder.setBolt("library", new Connecting()).shuffleGrouping("words");
          builder.setBolt("callback", new Draining()).shuffleGrouping("words");
          builder.setBolt("grouping", new Sound()).customGrouping("words", new Unfinished());
          builder.setBolt("lambda", input -> Lib.removed("")).shuffleGrouping("words");
          builder.setBolt("reference", Links::forward).shuffleGrouping("words");
        }
        case "passed" -> {
          builder
              .setBolt("maker", (input, out) -> out.emit(new Values(new Parcel())), "parcel")
              .shuffleGrouping("words");
          builder
              .setBolt("opener", input -> ((Parcel) input.getValue(0)).open())
              .shuffleGrouping("maker");
        }
        case "hook" -> conf.put(Config.TOPOLOGY_AUTO_TASK_HOOKS, List.of("com.example.NoHook"));
        case "kryo" -> conf.put(Config.TOPOLOGY_KRYO_REGISTER, List.of("com.example.NoValue"));
        case "doubtful" ->
            builder.setBolt("tuner", input -> Lib.tune(false)).shuffleGrouping("words");
        case "early" -> Lib.removed("");
        default -> {}
      }
      StormSubmitter.submitTopology(name, conf, builder.createTopology());
    }
  }

  static void forward(Tuple input) {
    Lib.Gone.call();
  }

  abstract static class Bolt extends BaseBasicBolt {
    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  static final class Sound extends Bolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      Lib.store(false);
      try {
        Lib.removed("");
      } catch (NoSuchMethodError expected) {
        System.out.println("stored");
      }
    }

    public void neverCalled() {
      Lib.Gone.call();
    }
  }

  static final class Several extends Bolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      if (input.size() > Lib.limit) {
        Lib.removed("");
        Lib.Gone.call();
      }
    }
  }

  static final class Connecting extends Bolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      Lib.connect();
    }
  }

  static final class Draining extends Bolt implements Lib.Sink {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      Lib.drain(this);
    }

    @Override
    public void write() {}
  }

  static final class Unfinished implements CustomStreamGrouping {}

  static final class Parcel implements Serializable {
    void open() {
      Lib.Gone.call();
    }
  }
}
