package dev.landfall.simulation;

import dev.landfall.driver.Call;
import dev.landfall.driver.TopologyTestDriver;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/**
 * Keeps its own account of each tuple tree, by counting, and holds the executors to it. It collects
 * violations, since an exception inside a task would only have that task re-created.
 */
final class Oracle {
  private static final String KEY = "oracle";

  /** One emit of an input, and its message id. */
  static final class Root {
    final SpoutCopy spout;
    final int input;
    final Duration emittedAt;

    /** The tuples of the tree that have been sent to a task, and that no bolt has acked. */
    int unacked;

    boolean hasFailedTuple;
    boolean hasEnded;

    Root(SpoutCopy spout, int input, Duration emittedAt) {
      this.spout = spout;
      this.input = input;
      this.emittedAt = emittedAt;
    }

    @Override
    public String toString() {
      return "input %d of task %d, emitted at %s".formatted(input, spout.task, emittedAt);
    }
  }

  /** One copy of a spout task. It starts with all of the task's inputs that have not been acked. */
  static final class SpoutCopy {
    final int task;
    final Queue<Integer> unsent;
    int pending;

    SpoutCopy(int task, Collection<Integer> inputs) {
      this.task = task;
      unsent = new ArrayDeque<>(inputs);
    }
  }

  private record Emitted(Set<Root> roots, List<Integer> receivers) {}

  private record TaskPair(int sender, int receiver) {}

  final SplittableRandom random;
  double failRate;

  /**
   * Whether a fault has been injected that can keep a tuple from its ack for the message timeout.
   */
  boolean mayLoseTuples;

  /** Whether a worker has died on a cluster. */
  boolean mayFailAnyTree;

  private final TopologyTestDriver driver;
  private final Map<Integer, Set<Integer>> unackedInputs = new HashMap<>();
  private final Map<Integer, SpoutCopy> spouts = new HashMap<>();

  /** By tuple id. */
  private final List<Emitted> emitted = new ArrayList<>();

  private final Map<TaskPair, Integer> lastIds = new HashMap<>();
  private final Map<Integer, Runnable> flushes = new TreeMap<>();
  private final List<String> violations = new ArrayList<>();
  private int inputs;
  private int seenCalls;

  Oracle(TopologyTestDriver driver, SplittableRandom random) {
    this.driver = driver;
    this.random = random;
    driver.putExecutorData(KEY, this);
  }

  static Oracle of(TopologyContext context) {
    return (Oracle) context.getExecutorData(KEY);
  }

  void addInput(int spoutTask) {
    unackedInputs.computeIfAbsent(spoutTask, unused -> new TreeSet<>()).add(inputs);
    if (spouts.containsKey(spoutTask)) {
      spouts.get(spoutTask).unsent.add(inputs);
    }
    inputs++;
  }

  SpoutCopy openSpout(int task) {
    SpoutCopy copy = new SpoutCopy(task, unackedInputs.getOrDefault(task, Set.of()));
    spouts.put(task, copy);
    return copy;
  }

  Root newRoot(SpoutCopy spout, int input) {
    spout.pending++;
    return new Root(spout, input, driver.now());
  }

  /** Makes a tuple of these trees, and sends it through one of the two emits. */
  void emit(
      Set<Root> roots,
      int hops,
      List<Integer> directTargets,
      Function<List<Object>, List<Integer>> emit,
      BiConsumer<Integer, List<Object>> emitDirect) {
    List<Object> values = new Values(emitted.size(), "key " + random.nextInt(5), hops);
    List<Integer> receivers = new ArrayList<>();
    emitted.add(new Emitted(roots, receivers));
    if (!directTargets.isEmpty() && random.nextBoolean()) {
      receivers.add(directTargets.get(random.nextInt(directTargets.size())));
      emitDirect.accept(receivers.get(0), values);
    } else {
      receivers.addAll(emit.apply(values));
    }
    roots.forEach(root -> root.unacked += receivers.size());
  }

  Set<Root> rootsOf(List<Tuple> tuples) {
    Set<Root> roots = new HashSet<>();
    tuples.forEach(tuple -> roots.addAll(emitted.get(idOf(tuple)).roots()));
    return roots;
  }

  void received(int task, Tuple tuple) {
    int id = idOf(tuple);
    check(
        emitted.get(id).receivers().remove((Object) task),
        "Task %d got tuple %d twice, or though the emit did not name it",
        task,
        id);
    Integer last = lastIds.put(new TaskPair(tuple.getSourceTask(), task), id);
    check(
        last == null || last < id,
        "Task %d got tuple %d after tuple %s of the same sender",
        task,
        id,
        last);
  }

  void boltAcks(Tuple tuple) {
    rootsOf(List.of(tuple)).forEach(root -> root.unacked--);
  }

  void boltFails(Tuple tuple) {
    rootsOf(List.of(tuple)).forEach(root -> root.hasFailedTuple = true);
  }

  void acked(SpoutCopy spout, Root root) {
    end(spout, root);
    check(
        root.unacked == 0,
        "The spout was acked for %s, but %d of its tuples were not",
        root,
        root.unacked);
    unackedInputs.get(spout.task).remove(root.input);
  }

  void failed(SpoutCopy spout, Root root) {
    end(spout, root);
    noteThrows();
    boolean hasTimedOut =
        driver
                .now()
                .minus(root.emittedAt)
                .compareTo(RandomTopology.TIMEOUT.minus(Simulation.MAX_LATE_TICK))
            >= 0;
    check(
        root.hasFailedTuple || mayFailAnyTree || (hasTimedOut && mayLoseTuples),
        "The spout was failed for %s without a cause",
        root);
    spout.unsent.add(root.input);
  }

  void flushLater(int task, Runnable flush) {
    flushes.put(task, flush);
  }

  /** Lets the joining bolts finish what they hold, from outside their executors' steps. */
  void flush() {
    flushes.values().forEach(Runnable::run);
    flushes.clear();
  }

  void forgetTasks(List<Integer> lost) {
    flushes.keySet().removeAll(lost);
  }

  boolean areAllInputsAcked() {
    return unackedInputs.values().stream().allMatch(Set::isEmpty);
  }

  /** Call it once the faults are over and the topology has had time to recover. */
  List<String> violations() {
    check(areAllInputsAcked(), "These inputs were never acked: %s", unackedInputs);
    spouts
        .values()
        .forEach(
            spout ->
                check(
                    spout.pending == 0,
                    "Task %d still waits for %d roots",
                    spout.task,
                    spout.pending));
    return violations;
  }

  private void end(SpoutCopy spout, Root root) {
    check(root.spout.equals(spout), "Another copy of the spout was told of %s", root);
    check(!root.hasEnded, "The spout was told twice of %s", root);
    root.hasEnded = true;
    spout.pending--;
  }

  /**
   * A tuple that the driver saw go into execute, but that the bolt never got, is one it threw on.
   */
  private void noteThrows() {
    for (Call call : driver.calls().subList(seenCalls, driver.calls().size())) {
      if (call.argument() instanceof Tuple tuple
          && emitted.get(idOf(tuple)).receivers().contains(call.task())) {
        boltFails(tuple);
      }
    }
    seenCalls = driver.calls().size();
  }

  @SuppressWarnings("AnnotateFormatMethod") // That annotation is not on the class path.
  private void check(boolean holds, String violation, Object... arguments) {
    if (!holds) {
      violations.add(violation.formatted(arguments));
    }
  }

  private static int idOf(Tuple tuple) {
    return tuple.getIntegerByField("id");
  }
}
