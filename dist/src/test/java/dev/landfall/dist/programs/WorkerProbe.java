package dev.landfall.dist.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.task.WorkerUserContext;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/**
 * Topologies that record what their workers are like. Each argument is the folder of one, which has
 * the topology's name and holds its conf in "conf.json".
 *
 * <p>A file "ask" there makes a task call Nimbus, about its own topology and about the one that the
 * file "other" names.
 */
public final class WorkerProbe {
  public static final int TASKS = 12;
  public static final int TUPLES = 90;

  /** As many as a topology may have workers, so that each worker has a spout and a bolt "near". */
  private static final int SPOUTS = 3;

  private static final AtomicInteger HOOK_STARTS = new AtomicInteger();

  private WorkerProbe() {}

  public static void main(String[] args) throws Exception {
    for (String folder : args) {
      var conf = new Config();
      conf.putAll(Utils.parseJson(Files.readString(Path.of(folder, "conf.json"))));
      conf.put("folder", folder);
      conf.registerSerialization(Session.class);
      // No tuple is replayed, however long the workers take to start.
      conf.setMessageTimeoutSecs(600);
      StormSubmitter.submitTopology(Path.of(folder).getFileName().toString(), conf, topology());
    }
  }

  private static StormTopology topology() {
    var builder = new TopologyBuilder();
    builder.addWorkerHook(new Hook());
    builder.setSpout("spout", new Spout(), SPOUTS);
    builder.setBolt("near", new Receiver(), SPOUTS).localOrShuffleGrouping("spout");
    builder.setBolt("keyed", new Receiver(), 3).fieldsGrouping("near", new Fields("n"));
    builder.setBolt("every", new Receiver(), 2).allGrouping("keyed");
    builder.setBolt("last", new Receiver()).globalGrouping("every");
    return builder.createTopology();
  }

  private static TaskLog recordStart(Map<String, Object> conf, TopologyContext context) {
    var log = new TaskLog(conf, context);
    log.write(
        "task",
        JSONValue.toJSONString(
            Map.of(
                "id", context.getThisTaskId(),
                "pid", TaskLog.PID,
                "port", context.getThisWorkerPort(),
                "workerTasks", context.getThisWorkerTasks(),
                "hookStarts", HOOK_STARTS.get())));
    return log;
  }

  /** Every fifth tuple is large, so that it crosses between workers in several chunks. */
  private static byte[] contentOf(int number) {
    var random = new Random(number);
    byte[] content = new byte[number % 5 == 0 ? 600_000 + random.nextInt(900_000) : 10];
    random.nextBytes(content);
    return content;
  }

  /** Kryo can carry this, but leaves the connection out. */
  public static final class Session {
    transient Object connection;
    byte[] content;
  }

  private static final class Hook extends BaseWorkerHook {
    @Override
    public void start(Map<String, Object> conf, WorkerUserContext context) {
      HOOK_STARTS.incrementAndGet();
      Map<String, Object> facts = Surroundings.describe();
      facts.put("pid", TaskLog.PID);
      facts.put("port", context.getThisWorkerPort());
      TaskLog.replace(
          Path.of((String) conf.get("folder"), "worker-" + TaskLog.PID),
          JSONValue.toJSONString(facts) + "\n");
    }
  }

  private static final class Spout extends BaseRichSpout {
    private transient Map<String, Object> conf;
    private transient SpoutOutputCollector out;
    private transient TaskLog log;
    private int emitted;

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      this.conf = conf;
      out = collector;
      log = recordStart(conf, context);
    }

    @Override
    public void nextTuple() {
      if (emitted < TUPLES / SPOUTS) {
        var session = new Session();
        session.connection = new Object();
        session.content = contentOf(emitted);
        out.emit(new Values(emitted, session), emitted++);
      } else if (log.consumeSignal("ask")) {
        log.write("answer", JSONValue.toJSONString(Surroundings.attempt(this::askNimbus)));
      } else {
        Utils.sleep(100);
      }
    }

    private Map<String, Object> askNimbus() throws TException, IOException {
      String own = (String) conf.get(Config.TOPOLOGY_NAME);
      String other = Files.readString(log.folder.resolve("other"));
      Map<String, Object> answers = new HashMap<>();
      try (NimbusClient client = NimbusClient.Builder.withConf(conf).build()) {
        Nimbus.Iface nimbus = client.getClient();
        answers.put("own", switchOffAndOn(nimbus, own));
        answers.put("other", switchOffAndOn(nimbus, other));
        answers.put(
            "rebalance",
            Surroundings.attempt(
                () -> {
                  nimbus.rebalance(own, new RebalanceOptions());
                  return "done";
                }));
      }
      try (NimbusClient client = NimbusClient.Builder.withConf(Utils.readStormConfig()).build()) {
        answers.put(
            "listed",
            client.getClient().getClusterInfo().get_topologies().stream()
                .map(TopologySummary::get_name)
                .toList());
      }
      answers.put(
          "submit",
          Surroundings.attempt(
              () -> {
                try (NimbusClient client =
                    NimbusClient.Builder.withConf(Utils.readStormConfig()).build()) {
                  client.getClient().submitTopology("from-a-task", "", "{}", topology());
                }
                return "done";
              }));
      return answers;
    }

    /** Returns the topology's status after each command. */
    private static List<String> switchOffAndOn(Nimbus.Iface nimbus, String name) throws TException {
      nimbus.deactivate(name);
      String between = nimbus.getTopologySummaryByName(name).get_status();
      nimbus.activate(name);
      return List.of(between, nimbus.getTopologySummaryByName(name).get_status());
    }

    @Override
    public void ack(Object id) {
      log.write("outcome", "ack");
    }

    @Override
    public void fail(Object id) {
      log.write("outcome", "fail");
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "session"));
    }
  }

  /** Records, under its component's name, whether each session still has its connection. */
  private static final class Receiver extends BaseBasicBolt {
    private transient TaskLog log;
    private transient String component;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      log = recordStart(conf, context);
      component = context.getThisComponentId();
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      var session = (Session) input.getValue(1);
      log.write(component, session.connection == null ? "lost" : "kept");
      log.write(
          "content",
          Arrays.equals(session.content, contentOf(input.getInteger(0))) ? "whole" : "damaged");
      out.emit(input.getValues());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "session"));
    }
  }
}
