package dev.landfall.simulation;

import dev.landfall.driver.FakeCheckpoints;
import dev.landfall.driver.SteppedCheckpointSpout;
import dev.landfall.driver.TopologyTestDriver;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.DurableState;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.state.StateCodec;
import dev.landfall.internal.state.StoredEntry;
import dev.landfall.internal.transport.Chunks;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.apache.storm.Config;
import org.apache.storm.hooks.BaseTaskHook;
import org.apache.storm.hooks.info.BoltExecuteInfo;
import org.apache.storm.spout.CheckPointState;
import org.apache.storm.spout.CheckpointSpout;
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

/**
 * Ids flow into the state of two stateful bolts while faults strike at each phase of Storm's
 * checkpoint. When an id is acked, and again at the end, the last completed checkpoint must have
 * it.
 */
final class StateSimulation {
  enum Phase {
    INIT_STATE,
    EXECUTE,
    PREPARE,
    COMMIT,
    AFTER_COMMIT,
    ROLLBACK
  }

  enum Fault {
    THROW,
    OWN_WORKER,
    SPOUTS_WORKER,
    TASK_MANAGER,
    STORE,
    WHOLE_JOB,
    FAILING_CHECKPOINTS
  }

  private static final String KEY = StateSimulation.class.getName();
  private static final List<String> BOLTS = List.of("first", "second");
  private static final int IDS = 150;
  private static final int FAULTS = 8;

  final Map<String, Integer> faults = new TreeMap<>();
  private final Plan plan;
  private final SplittableRandom random;
  private final TopologyTestDriver driver;
  private final FakeCheckpoints checkpoints;
  private final StateCodec codec;
  private final Set<Long> acked = new TreeSet<>();
  private final List<String> violations = new ArrayList<>();
  private int faultsLeft = FAULTS;
  private Phase nextPhase = Phase.EXECUTE;

  StateSimulation(Plan plan, long seed) {
    this.plan = plan;
    random = new SplittableRandom(seed);
    driver = new TopologyTestDriver(plan, new RunMode.Cluster(), seed);
    driver.putExecutorData(KEY, this);
    driver.onUncleanRestart(this::loseWorker);
    checkpoints = new FakeCheckpoints(plan, driver, seed, Map.of());
    codec = new StateCodec(plan.submission().conf(), null, getClass().getClassLoader());
  }

  static Plan planFor(int workers) {
    var builder = new TopologyBuilder();
    builder.setSpout("ids", new Ids());
    builder.setBolt("first", new Ledger(), 2).shuffleGrouping("ids");
    builder
        .setBolt("second", new Ledger(), 2)
        .setNumTasks(3)
        .fieldsGrouping("first", new Fields("id"));
    return TopologyTestDriver.planOf(
        SteppedCheckpointSpout.in(builder.createTopology()),
        Map.of(
            Config.TOPOLOGY_WORKERS,
            workers,
            Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS,
            1,
            Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS,
            true,
            Config.TOPOLOGY_MAX_SPOUT_PENDING,
            10,
            Config.TOPOLOGY_STATE_PROVIDER,
            DurableState.PROVIDER));
  }

  /** Returns what went wrong, if anything. */
  List<String> run() {
    while (acked.size() < IDS && driver.now().toSeconds() < 120) {
      driver.advanceTime(Duration.ofMillis(20));
    }
    if (acked.size() < IDS) {
      violations.add("Only " + acked.size() + " ids were acked, after " + faults);
    }
    acked.forEach(this::requireDurable);
    return violations;
  }

  private void requireDurable(long id) {
    String key = StoredEntry.keyOf(StoredEntry.MAIN_NAMESPACE, codec.encode(id));
    for (String bolt : BOLTS) {
      if (checkpoints.completed().entrySet().stream()
          .noneMatch(table -> table.getKey().endsWith(bolt) && table.getValue().containsKey(key))) {
        violations.add(
            "Id %d is acked at %s, but no checkpoint of %s has it"
                .formatted(id, driver.now(), bolt));
      }
    }
  }

  private void at(Phase phase, int task) {
    boolean isRare = phase == Phase.INIT_STATE || phase == Phase.ROLLBACK;
    if (faultsLeft == 0
        || (isRare ? random.nextInt(8) > 0 : (phase != nextPhase || random.nextInt(6) > 0))) {
      return;
    }
    faultsLeft--;
    nextPhase =
        List.of(Phase.EXECUTE, Phase.PREPARE, Phase.COMMIT, Phase.AFTER_COMMIT)
            .get(random.nextInt(4));
    Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
    faults.merge(fault + " at " + phase, 1, Integer::sum);
    if (fault == Fault.THROW) {
      throw new IllegalStateException("Thrown on purpose");
    }
    driver.schedule(
        Duration.ofNanos(random.nextBoolean() ? 0 : random.nextLong(6_000_000)),
        () -> strike(fault, task));
  }

  private void strike(Fault fault, int task) {
    switch (fault) {
      case OWN_WORKER -> loseWorker(task);
      case SPOUTS_WORKER ->
          loseWorker(plan.component(CheckpointSpout.CHECKPOINT_COMPONENT_ID).tasks().get(0));
      case TASK_MANAGER -> {
        checkpoints.restart();
        loseWorker(task);
      }
      case STORE -> checkpoints.restart();
      case WHOLE_JOB -> {
        checkpoints.restart();
        Map<Integer, Integer> taskByWorker = new TreeMap<>();
        plan.components()
            .forEach(
                each ->
                    each.executors()
                        .forEach(
                            executor -> taskByWorker.put(executor.worker(), executor.firstTask())));
        taskByWorker.values().forEach(this::loseWorker);
      }
      default -> {
        checkpoints.failureRate = 1;
        driver.schedule(Duration.ofMillis(random.nextInt(2500)), () -> checkpoints.failureRate = 0);
      }
    }
  }

  /**
   * At times the trees time out instead, and at times the store restarts while the successor loads.
   */
  private void loseWorker(int task) {
    driver.loseWorker(task, Duration.ofMillis(random.nextInt(5)));
    if (random.nextInt(4) > 0) {
      plan.components().stream()
          .filter(Component::isSpout)
          .forEach(spout -> driver.failPendingTrees(spout.tasks().get(0)));
    }
    if (random.nextInt(3) == 0) {
      driver.schedule(Duration.ofMillis(random.nextInt(15)), checkpoints::restart);
    }
  }

  /** Replays from a log that outlives its worker, and never an id that has been acked. */
  private static final class Ids extends BaseRichSpout {
    private transient StateSimulation run;
    private transient SpoutOutputCollector out;
    private transient Deque<Long> unsent;

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      run = (StateSimulation) context.getExecutorData(KEY);
      out = collector;
      unsent =
          new ArrayDeque<>(
              LongStream.range(0, IDS).boxed().filter(id -> !run.acked.contains(id)).toList());
    }

    @Override
    public void nextTuple() {
      Long id = unsent.poll();
      if (id != null) {
        out.emit(new Values(id), id);
      }
    }

    @Override
    public void ack(Object id) {
      run.acked.add((Long) id);
      run.requireDurable((Long) id);
    }

    @Override
    public void fail(Object id) {
      unsent.add((Long) id);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("id"));
    }
  }

  /**
   * Writes only the ids that it does not find, and so relies on all that it has loaded. It acks
   * some inputs a few checkpoints late, as a window does. Some values are so large that a commit
   * has several parts.
   */
  private static final class Ledger extends BaseStatefulBolt<KeyValueState<Long, byte[]>> {
    private transient StateSimulation run;
    private transient OutputCollector out;
    private transient KeyValueState<Long, byte[]> state;
    private transient List<Tuple> held;
    private int task;

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      run = (StateSimulation) context.getExecutorData(KEY);
      out = collector;
      task = context.getThisTaskId();
      held = new ArrayList<>();
      context.addTaskHook(
          new BaseTaskHook() {
            @Override
            public void boltExecute(BoltExecuteInfo info) {
              if (info.tuple.getValues().contains(CheckPointState.Action.COMMIT)) {
                run.at(Phase.AFTER_COMMIT, task);
              }
            }
          });
    }

    @Override
    public void initState(KeyValueState<Long, byte[]> loaded) {
      state = loaded;
      run.at(Phase.INIT_STATE, task);
    }

    @Override
    public void execute(Tuple input) {
      long id = input.getLong(0);
      if (state.get(id) == null) {
        state.put(id, new byte[id % 50 == 0 ? Chunks.MAX_BYTES : 1]);
      }
      run.at(Phase.EXECUTE, task);
      out.emit(input, new Values(id));
      if (id % 7 == 0) {
        held.add(input);
      } else {
        out.ack(input);
      }
    }

    @Override
    public void prePrepare(long txid) {
      if (run.random.nextInt(3) == 0) {
        held.forEach(out::ack);
        held.clear();
      }
      run.at(Phase.PREPARE, task);
    }

    @Override
    public void preCommit(long txid) {
      run.at(Phase.COMMIT, task);
    }

    @Override
    public void preRollback() {
      run.at(Phase.ROLLBACK, task);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("id"));
    }
  }
}
