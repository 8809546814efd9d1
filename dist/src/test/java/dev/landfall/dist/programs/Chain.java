package dev.landfall.dist.programs;

import java.nio.file.Path;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** One tuple through a chain of 500 bolts. When it is acked, the file of the argument appears. */
public final class Chain {
  private Chain() {}

  public static void main(String[] args) throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout("c0", new Once(args[0]));
    for (int i = 1; i <= 500; i++) {
      builder.setBolt("c" + i, new Pass()).shuffleGrouping("c" + (i - 1));
    }
    StormSubmitter.submitTopology("chain", new Config(), builder.createTopology());
  }

  private static final class Once extends BaseRichSpout {
    private final String done;
    private transient SpoutOutputCollector out;
    private boolean isSent;

    Once(String done) {
      this.done = done;
    }

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      out = collector;
    }

    @Override
    public void nextTuple() {
      if (!isSent) {
        isSent = true;
        out.emit(new Values(1), 1);
      }
    }

    @Override
    public void ack(Object id) {
      TaskLog.replace(Path.of(done), "");
    }

    @Override
    public void fail(Object id) {
      isSent = false;
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
    }
  }

  private static final class Pass extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      out.emit(input.getValues());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
    }
  }
}
