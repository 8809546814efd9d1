package dev.landfall.dist.programs;

import dev.landfall.RunningTopology;
import dev.landfall.fixtures.LogSpout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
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

/** A cycle whose tasks note in a folder which process each tuple and each ack came from. */
public final class Cycle {
  /** What comes out of the embedded topology that runs next: two tasks hold 25 numbers each. */
  public static final int EMBEDDED_NUMBERS = LogSpout.COUNT - 50;

  private static final int ROOTS = 500;
  private static final int WIDTH = 2;
  private static final long PID = ProcessHandle.current().pid();

  private Cycle() {}

  /** Submits through one of the Java APIs. */
  interface Submitter {
    RunningTopology submit(Map<String, Object> conf, StormTopology topology) throws Exception;
  }

  /** Returns once every root has been acked. */
  static void run(String folder, Submitter submitter) throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout("spout", new Roots(), WIDTH);
    builder.setBolt("there", new Hop(), WIDTH).shuffleGrouping("spout").shuffleGrouping("back");
    builder.setBolt("back", new Hop(), WIDTH).fieldsGrouping("there", new Fields("root"));
    Map<String, Object> conf =
        Map.of(
            "folder",
            folder,
            "landfall.backchannel.rendezvous",
            folder,
            Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS,
            600);
    try (RunningTopology topology = submitter.submit(conf, builder.createTopology())) {
      while (!topology.termination().isDone()
          && !IntStream.range(0, WIDTH)
              .allMatch(index -> Files.exists(Path.of(folder, "acked " + index)))) {
        Thread.sleep(50);
      }
    }
  }

  static void note(Object folder, String fact) {
    try {
      Files.write(Path.of(folder.toString(), fact), new byte[0]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Roots extends BaseRichSpout {
    private transient SpoutOutputCollector out;
    private transient Object folder;
    private int index;
    private int next;
    private int acks;

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      out = collector;
      folder = conf.get("folder");
      index = context.getThisTaskIndex();
    }

    @Override
    public void nextTuple() {
      if (next < ROOTS) {
        // Kryo refuses a Duration, but in one worker Storm would never have asked it.
        out.emit(new Values(next, Duration.ZERO, PID, PID), next++);
      }
    }

    @Override
    public void ack(Object id) {
      if (++acks == ROOTS) {
        note(folder, "acked " + index);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("root", "hops", "sender", "spout"));
    }
  }

  private static final class Hop extends BaseBasicBolt {
    private transient Object folder;
    private String name;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      folder = conf.get("folder");
      name = context.getThisComponentId();
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      if (input.getLongByField("sender") != PID) {
        note(folder, "crossed from " + input.getSourceComponent() + " to " + name);
      }
      if (input.getLongByField("spout") != PID) {
        note(folder, "crossed by an ack");
      }
      Duration hops = (Duration) input.getValueByField("hops");
      if (hops.toSeconds() < 5) {
        out.emit(
            new Values(
                input.getValue(0), hops.plusSeconds(1), PID, input.getValueByField("spout")));
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("root", "hops", "sender", "spout"));
    }
  }
}
