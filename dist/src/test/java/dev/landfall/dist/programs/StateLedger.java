package dev.landfall.dist.programs;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.hooks.BaseTaskHook;
import org.apache.storm.hooks.info.BoltExecuteInfo;
import org.apache.storm.spout.CheckPointState;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.TupleUtils;
import org.apache.storm.utils.Utils;

/**
 * Ids flow into the state of the bolt "ledger". The spout replays from the folder, and never an id
 * that was acked. Each task that starts records the acked ids of its own that its state lacks.
 *
 * <p>The argument is the folder. The signal "kill at PHASE" holds a process id, or 0 for the worker
 * that finds it and -1 for that worker's TaskManager. The signal "throw" fails a prepare. The
 * setting "tasks" is the bolt's number of tasks.
 */
public final class StateLedger {
  public enum Phase {
    EXECUTE,
    PREPARE,
    COMMIT,
    AFTER_COMMIT,
    ROLLBACK,
    INIT_STATE
  }

  private StateLedger() {}

  public static void main(String[] args) throws Exception {
    int tasks = ObjectReader.getInt(Utils.readStormConfig().get("tasks"), 3);
    var builder = new TopologyBuilder();
    builder.setSpout("ids", new Ids());
    builder
        .setBolt("ledger", new Ledger(), 2)
        .setNumTasks(tasks)
        .fieldsGrouping("ids", new Fields("id"));
    StormSubmitter.submitTopology(
        Path.of(args[0]).getFileName().toString(),
        Map.of(
            "folder",
            args[0],
            Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL,
            200,
            Config.TOPOLOGY_MAX_SPOUT_PENDING,
            100),
        builder.createTopology());
  }

  private static BitSet ackedIn(Path folder) {
    var acked = new BitSet();
    for (File file : folder.toFile().listFiles((parent, name) -> name.startsWith("acked-"))) {
      try {
        String text = Files.readString(file.toPath());
        text.substring(0, text.lastIndexOf('\n') + 1)
            .lines()
            .forEach(id -> acked.set(Integer.parseInt(id)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return acked;
  }

  private static final class Ids extends BaseRichSpout {
    private final ArrayDeque<Integer> failed = new ArrayDeque<>();
    private transient SpoutOutputCollector out;
    private transient TaskLog log;
    private BitSet acked;
    private int last = -1;

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      out = collector;
      log = new TaskLog(conf, context);
      acked = ackedIn(log.folder);
    }

    @Override
    public void nextTuple() {
      Utils.sleep(10);
      if (failed.isEmpty()) {
        last = acked.nextClearBit(last + 1);
      }
      int id = failed.isEmpty() ? last : failed.remove();
      out.emit(new Values(id), id);
    }

    @Override
    public void ack(Object id) {
      log.write("acked", id);
    }

    @Override
    public void fail(Object id) {
      failed.add((Integer) id);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("id"));
    }
  }

  private static final class Ledger extends BaseStatefulBolt<KeyValueState<Integer, Integer>> {
    private transient OutputCollector out;
    private transient TaskLog log;
    private transient KeyValueState<Integer, Integer> state;
    private transient TopologyContext task;

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      out = collector;
      task = context;
      log = new TaskLog(conf, context);
      context.addTaskHook(
          new BaseTaskHook() {
            @Override
            public void boltExecute(BoltExecuteInfo info) {
              if (info.tuple.getValues().contains(CheckPointState.Action.COMMIT)) {
                at(Phase.AFTER_COMMIT);
              }
            }
          });
    }

    @Override
    public void initState(KeyValueState<Integer, Integer> loaded) {
      state = loaded;
      int tasks = task.getComponentTasks(task.getThisComponentId()).size();
      int[] own =
          ackedIn(log.folder).stream()
              .filter(
                  id -> TupleUtils.chooseTaskIndex(List.of(id), tasks) == task.getThisTaskIndex())
              .toArray();
      IntStream.of(own).filter(id -> state.get(id) == null).forEach(id -> log.write("missing", id));
      log.write("checked", own.length);
      at(Phase.INIT_STATE);
    }

    @Override
    public void execute(Tuple input) {
      state.put(input.getInteger(0), state.get(input.getInteger(0), 0) + 1);
      out.ack(input);
      at(Phase.EXECUTE);
    }

    @Override
    public void prePrepare(long txid) {
      if (log.consumeSignal("throw")) {
        throw new IllegalStateException("Thrown on purpose, for a rollback");
      }
      at(Phase.PREPARE);
    }

    @Override
    public void preCommit(long txid) {
      at(Phase.COMMIT);
    }

    @Override
    public void preRollback() {
      at(Phase.ROLLBACK);
    }

    private void at(Phase phase) {
      File signal = log.folder.resolve("kill at " + phase).toFile();
      File taken = log.folder.resolve("taken by " + TaskLog.PID).toFile();
      if (signal.renameTo(taken)) {
        try {
          long given = Long.parseLong(Files.readString(taken.toPath()));
          if (given == 0) {
            Runtime.getRuntime().halt(9);
          }
          ProcessHandle victim =
              (given > 0 ? ProcessHandle.of(given) : ProcessHandle.current().parent())
                  .orElseThrow();
          victim.destroyForcibly();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }
}
