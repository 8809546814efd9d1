package dev.landfall.dist.programs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/**
 * A spout, a bolt "slow" that cannot keep up with it, and a sink. The argument is its folder and
 * name, where the files "fail" and "hang" make the sink do that.
 */
public final class Saturated {
  private Saturated() {}

  public static void main(String[] args) throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout("numbers", new Counter());
    builder.setBolt("slow", new Slow(), 2).shuffleGrouping("numbers");
    builder.setBolt("sink", new Sink(args[0])).shuffleGrouping("slow");
    StormSubmitter.submitTopology(
        Path.of(args[0]).getFileName().toString(),
        Map.of(Config.TOPOLOGY_MAX_SPOUT_PENDING, 50),
        builder.createTopology());
  }

  private static final class Counter extends BaseRichSpout {
    private transient SpoutOutputCollector out;
    private long next;

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      out = collector;
    }

    @Override
    public void nextTuple() {
      out.emit(new Values(next), next++);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
    }
  }

  private static final class Slow extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      Utils.sleep(50);
      out.emit(input.getValues());
      out.emit(input.getValues());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
    }
  }

  private static final class Sink extends BaseBasicBolt {
    private final String folder;

    Sink(String folder) {
      this.folder = folder;
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      while (Files.exists(Path.of(folder, "hang"))) {
        Utils.sleep(100);
      }
      if (Files.exists(Path.of(folder, "fail"))) {
        throw new FailedException();
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
