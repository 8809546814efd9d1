package dev.landfall.dist.programs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.metric.api.CountMetric;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/**
 * A thousand numbers a second on their way from a spout to a sink that records them. Its argument
 * is its folder, where files of these names make things happen: "throw in spout" (twice in a row),
 * "throw in relay", "die", "stall", "flood" and "stop".
 *
 * <p>These settings, with any value, change the topology: "object" sends an object that cannot be
 * serialized, "shell" adds a shell bolt, "hurry" lifts the spout's limits, "timed" slows the relay,
 * "fat" sends large values round the cycle, and "exit" ends main with {@code System.exit}.
 */
public final class Numbers {
  public static final int MAX_PENDING = 500;

  private static final Object IN_MEMORY = new Object();

  private Numbers() {}

  public static void main(String[] args) throws Exception {
    Map<String, Object> settings = Utils.readStormConfig();
    var builder = new TopologyBuilder();
    builder.setSpout("spout", new Spout());
    BoltDeclarer relay =
        builder.setBolt("relay", new Relay(), 2).setNumTasks(4).shuffleGrouping("relay", "loop");
    if (settings.containsKey("object")) {
      relay.localOrShuffleGrouping("spout");
    } else {
      relay.shuffleGrouping("spout");
    }
    builder
        .setBolt("sink", new Sink(), 2)
        .setNumTasks(4)
        .fieldsGrouping("relay", new Fields("key"));
    if (settings.containsKey("shell")) {
      builder.setBolt("shell", new Shell()).shuffleGrouping("relay", "words");
    }
    var conf = new Config();
    conf.put("folder", args[0]);
    if (!settings.containsKey("hurry")) {
      conf.setMaxSpoutPending(MAX_PENDING);
    }
    conf.setMessageTimeoutSecs(10);
    StormSubmitter.submitTopology(
        Path.of(args[0]).getFileName().toString(), conf, builder.createTopology());
    if (settings.containsKey("exit")) {
      System.exit(0);
    }
  }

  /** Returns the lowest number that is not done, and the next to be emitted. */
  public static long[] progress(Path folder) throws IOException {
    Path file = folder.resolve("progress");
    return Files.exists(file)
        ? Stream.of(Files.readString(file).split(" ", -1)).mapToLong(Long::parseLong).toArray()
        : new long[2];
  }

  /** Replays from memory. Only a new copy goes back to the lowest number that was not done. */
  private static final class Spout extends BaseRichSpout {
    private static final int BURST = 100;

    private final TreeSet<Long> pending = new TreeSet<>();
    private transient SpoutOutputCollector out;
    private transient TaskLog log;
    private long next;
    private long dueNanos;
    private boolean hasWorked;
    private boolean isStopped;
    private boolean isThrottled;
    private boolean sendsObject;

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      out = collector;
      log = new TaskLog(conf, context);
      dueNanos = System.nanoTime();
      isThrottled = !conf.containsKey("hurry");
      sendsObject = conf.containsKey("object");
      try {
        next = progress(log.folder)[0];
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void nextTuple() {
      if (isStopped || (isThrottled && System.nanoTime() - dueNanos < 0)) {
        return;
      }
      dueNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(100);
      if (!log.hasSignal("stop")) {
        for (int i = 0; i < BURST; i++) {
          pending.add(next);
          fail(next++);
        }
      } else if (pending.isEmpty()) {
        isStopped = true;
        log.write("stopped", next);
      }
      TaskLog.replace(
          log.folder.resolve("progress"),
          (pending.isEmpty() ? next : pending.first()) + " " + next);
      // After the burst, so that the old copy always leaves pending trees.
      if (log.consumeSignal("throw in spout")) {
        TaskLog.replace(log.folder.resolve("throw again"), "");
        throw new IllegalStateException("Thrown on purpose");
      }
      // A new copy that throws before it has done any work would cost the whole worker.
      if (hasWorked && log.consumeSignal("throw again")) {
        throw new IllegalStateException("Thrown on purpose");
      }
      hasWorked = true;
    }

    @Override
    public void deactivate() {
      log.write("deactivated", next);
    }

    @Override
    public void ack(Object id) {
      pending.remove((Long) id);
    }

    @Override
    public void fail(Object id) {
      out.emit(new Values(id, TaskLog.PID, TaskLog.PID, sendsObject ? IN_MEMORY : null), id);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "sender", "spout", "object"));
    }
  }

  /** Sends each number once round its own cycle, and notes which steps crossed processes. */
  private static final class Relay extends BaseBasicBolt {
    private final HashSet<String> noted = new HashSet<>();
    private transient TaskLog log;
    private transient CountMetric relayed;
    private boolean isFlooding;
    private transient boolean sendsLargeValues;
    private transient boolean isTimed;

    @Override
    @SuppressWarnings("deprecation") // Topologies still use the first metrics API.
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      log = new TaskLog(conf, context);
      sendsLargeValues = conf.containsKey("fat");
      isTimed = conf.containsKey("timed");
      relayed = context.registerMetric("relayed", new CountMetric(), 1);
      context.registerGauge("answer", () -> 42);
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      long n = input.getLong(0);
      boolean isFeedback = input.getSourceStreamId().equals("loop");
      note(
          input.getLong(1) != TaskLog.PID,
          isFeedback ? "feedback edge crossed" : "data edge crossed");
      note(input.getLong(2) != TaskLog.PID, "ack crossed");
      note(IN_MEMORY.equals(input.getValue(3)), "shares a static");
      if (n % 50 == 0 && log.consumeSignal("throw in relay")) {
        // It is larger than a message between Flink's processes may be.
        throw new IllegalStateException("Thrown on purpose" + ".".repeat(11 << 20));
      }
      if (isTimed && n % 5 == 0) {
        Utils.sleep(1); // Latencies are in whole milliseconds.
      }
      isFlooding = n % 50 == 0 ? log.hasSignal("flood") : isFlooding;
      for (int copies = isFlooding ? 10 : isFeedback ? 0 : 1; copies > 0; copies--) {
        out.emit(
            "loop",
            new Values(
                n, TaskLog.PID, input.getValue(2), sendsLargeValues ? new byte[1000] : null));
      }
      if (isFeedback && !isFlooding) {
        relayed.incr();
        out.emit(new Values(n, n % 10));
        // The script is slow, and a backlog there would time out every replay.
        if (n % 1000 == 0) {
          out.emit("words", new Values(log.consumeSignal("die") ? "die" : "tide"));
        }
      }
    }

    private void note(boolean holds, String fact) {
      if (holds && noted.add(fact)) {
        log.write("fact", fact);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "key"));
      declarer.declareStream("loop", new Fields("n", "sender", "spout", "object"));
      declarer.declareStream("words", new Fields("word"));
    }
  }

  /** Records the field "n" or "value" under its component's name, before it acks. */
  static final class Sink extends BaseBasicBolt {
    private final HashSet<Object> keys = new HashSet<>();
    private transient TaskLog log;
    private transient TopologyContext context;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      this.context = context;
      log = new TaskLog(conf, context);
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      while (log.hasSignal("stall")) {
        Utils.sleep(50);
      }
      log.write(
          context.getThisComponentId(), input.getValueByField(input.contains("n") ? "n" : "value"));
      if (keys.add(input.getValueByField("key"))) {
        log.write("key", input.getValueByField("key") + " at task " + context.getThisTaskId());
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  /** The conformance suite's script, which exits at the word "die". */
  private static final class Shell extends ShellBolt implements IRichBolt {
    Shell() {
      super("bash", "probe.sh", "bolt");
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("word"));
      declarer.declareStream("news", new Fields("text"));
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return Map.of();
    }
  }
}
