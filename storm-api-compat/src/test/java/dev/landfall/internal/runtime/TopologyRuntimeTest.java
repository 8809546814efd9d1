package dev.landfall.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.Counter;
import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.landfall.internal.executor.RunState;
import dev.landfall.internal.metrics.MetricsSnapshot;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.transport.Outbox;
import dev.landfall.internal.transport.OutputQueue;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.grouping.LoadMapping;
import org.apache.storm.grouping.ShuffleGrouping;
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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Executors on their own threads with no engine, hosted as in a cluster job unless a test says
 * otherwise.
 */
@Timeout(60)
class TopologyRuntimeTest {
  private static final Queue<Object> SEEN = new ConcurrentLinkedQueue<>();
  private static final AtomicInteger STARTS = new AtomicInteger();
  private static final Semaphore GATE = new Semaphore(0);

  private final TopologyBuilder builder = new TopologyBuilder();
  private final Config conf = new Config();
  private PackedPlan packed;
  private TopologyRuntime runtime;

  @BeforeEach
  void reset() {
    SEEN.clear();
    STARTS.set(0);
    GATE.drainPermits();
    builder.setSpout("spout", new Numbers());
  }

  @AfterEach
  void stop() {
    GATE.release(100);
    runtime.shutDown();
    runtime.awaitExecutors();
  }

  @Test
  void aRecreatedTaskRegistersEveryKindOfMetricAgain() throws Exception {
    builder.setBolt("the.bolt", new Measured()).setNumTasks(2).allGrouping("spout");
    start();

    await().until(() -> Collections.frequency(SEEN, 2) == 2);
    assertThat(STARTS).as("two tasks, and one again").hasValue(3);
    assertThat(runtime.metrics())
        .containsEntry(new MetricsSnapshot.Key("the.bolt", 3, "user_seen"), 2L)
        .containsEntry(new MetricsSnapshot.Key("the.bolt", 4, "user_seen"), 3L);
  }

  @Test
  void aGroupingThatBlocksInRefreshLoadHoldsUpNoTick() throws Exception {
    builder
        .setBolt("bolt", new Ticking())
        .customGrouping("spout", new Blocking())
        .addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
    start();

    await().until(GATE::hasQueuedThreads);
    SEEN.clear();
    await().until(() -> SEEN.size() >= 2);
  }

  @Test
  void anEmitLeavesWhileItsComponentBlocksHoweverLongAllWasQuiet() throws Exception {
    builder.setSpout("blocked", new EmitsAtTheGate());
    builder.setBolt("bolt", new Ticking()).shuffleGrouping("blocked");
    start();

    for (int n = 0; n < 5; n++) {
      Thread.sleep(10L * n);
      GATE.release();
      await().pollDelay(Duration.ZERO).until(SEEN::size, Integer.valueOf(n + 1)::equals);
    }
  }

  @Test
  void aTimerThatThrowsFailsTheRun() throws Exception {
    start();

    runtime
        .timers()
        .every(
            Duration.ofMillis(1),
            () -> {
              throw new OutOfMemoryError("on the timer");
            });

    assertThat(runtime.state().failure().get()).hasRootCauseMessage("on the timer");
  }

  @Test
  void noRestartBeginsWhileAnOldTaskStillRuns() throws Exception {
    builder.setBolt("bolt", new Stubborn()).shuffleGrouping("spout");
    start(new RunMode.Remote());
    await().until(GATE::hasQueuedThreads);

    CompletableFuture<Void> released =
        CompletableFuture.runAsync(() -> RuntimeRegistry.release(runtime));
    await().until(() -> SEEN.contains("cleanup"));
    await().during(Duration.ofMillis(500)).until(() -> !released.isDone());
    GATE.release();

    released.get();
    assertThat(SEEN).containsExactly("cleanup", "late write");
  }

  @Test
  void aFailedHostThatWasNeverReleasedIsNotUsedAgain() throws Exception {
    start(new RunMode.Remote());
    assertThat(RuntimeRegistry.acquireUnfailed(packed)).isSameAs(runtime);

    runtime.state().fail("A task failed", new IllegalStateException());
    TopologyRuntime next = RuntimeRegistry.acquireUnfailed(packed);

    assertThat(runtime.isShutDown()).isTrue();
    assertThat(next.state().isEnded()).isFalse();
    RuntimeRegistry.release(runtime);
    assertThat(next.isShutDown()).isFalse();
    RuntimeRegistry.release(next);
  }

  @Test
  void anUntrackedTupleThatCannotBeDecodedEndsALocalRunAfterItsBatch() throws Exception {
    builder.setBolt("bolt", new Ticking()).shuffleGrouping("spout");
    conf.setNumWorkers(2);
    conf.registerSerialization(Integer.class, RefusingZero.class);
    Plan plan = plan();
    runtime =
        new TopologyRuntime(
            plan, new RunState(plan, new RunMode.Embedded(Locality.ONE_JVM)), new JvmServices());
    var output = new OutputQueue();
    ExecutorSpec spout = runtime.plan().component("spout").executors().get(0);
    Outbox outbox =
        new Outbox(
            runtime.inboxes(),
            spout,
            runtime.plan().submission().conf(),
            output,
            record -> {},
            () -> {});
    int stream =
        runtime.plan().component("spout").streams().stream()
            .filter(each -> each.id().equals("default"))
            .findAny()
            .orElseThrow()
            .index();
    // The bolt is task 3. With no timer beside this outbox, the three tuples are one batch.
    IntStream.range(0, 3).forEach(n -> outbox.add(3, spout.firstTask(), stream, new Values(n)));
    outbox.flush();
    runtime.inboxes().deliver(output.poll(), 3);
    runtime.executor(runtime.plan().executorOf(3), record -> {}, Map.of());

    assertThat(runtime.state().failure().get())
        .cause()
        .hasMessageContaining("from \"spout\" cannot be decoded, and is lost");
    assertThat(SEEN).containsExactly(1, 2);
  }

  @Test
  void aClassThatIsTooNewIsNamedWithTheRemedy() throws Exception {
    builder.setBolt("bolt", new TooNew()).shuffleGrouping("spout");
    start();

    assertThat(runtime.state().failure().get())
        .cause()
        .hasMessageContaining("for a newer Java than " + Runtime.version().feature());
  }

  private Plan plan() throws Exception {
    return Plan.of(Submission.of("test", conf, builder.createTopology()));
  }

  private void start() throws Exception {
    start(new RunMode.Cluster());
  }

  private void start(RunMode mode) throws Exception {
    Plan plan = plan();
    packed = new PackedPlan(plan, mode, () -> plan);
    runtime = RuntimeRegistry.acquire(packed, 0);
    runtime.state().setActive(true);
    runtime.state().setSuspended(false);
    startExecutors();
  }

  private void startExecutors() {
    for (Component component : runtime.plan().components()) {
      for (ExecutorSpec spec : component.executors()) {
        runtime
            .executor(spec, record -> runtime.inboxes().deliver(record, record.task()), Map.of())
            .bypassEngine();
      }
    }
  }

  /** Emits 0, 1 and 2 at once, untracked. */
  private static class Numbers extends BaseRichSpout {
    transient SpoutOutputCollector out;

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      out = collector;
    }

    @Override
    public void nextTuple() {
      if (out != null) {
        IntStream.range(0, 3).forEach(n -> out.emit(new Values(n)));
        out = null;
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
    }
  }

  /** Stays in its first call of nextTuple, so that only the timer can send its tuples. */
  private static final class EmitsAtTheGate extends Numbers {
    @Override
    public void nextTuple() {
      try {
        while (true) {
          GATE.acquire();
          out.emit(new Values(0));
        }
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static class Ticking extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      SEEN.add(input.getValue(0));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  private static final class Measured extends Ticking {
    private static final Counter SHARED = new Counter();
    private transient Counter seen;
    private boolean isFirst;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      isFirst = STARTS.incrementAndGet() == 1;
      seen = context.registerCounter("seen");
      context.registerMeter("meter");
      context.registerTimer("timer");
      context.registerHistogram("histogram");
      context.registerGauge("__gauge", () -> 1);
      context.registerMetricSet("set", () -> Map.of("shared", SHARED));
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      seen.inc();
      if (isFirst) {
        throw new IllegalStateException("Thrown on purpose");
      }
      super.execute(input, out);
    }
  }

  private static final class Stubborn extends Ticking {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      GATE.acquireUninterruptibly();
      SEEN.add("late write");
    }

    @Override
    public void cleanup() {
      SEEN.add("cleanup");
    }
  }

  private static final class TooNew extends Ticking {
    private Object readResolve() {
      throw new UnsupportedClassVersionError("class file version 99.0");
    }
  }

  private static final class Blocking extends ShuffleGrouping
      implements LoadAwareCustomStreamGrouping {
    @Override
    public void refreshLoad(LoadMapping loads) {
      GATE.acquireUninterruptibly();
    }
  }

  public static final class RefusingZero extends Serializer<Integer> {
    @Override
    public void write(Kryo kryo, Output output, Integer value) {
      output.writeInt(value);
    }

    @Override
    public Integer read(Kryo kryo, Input input, Class<? extends Integer> type) {
      int value = input.readInt();
      if (value == 0) {
        throw new KryoException("Zero cannot be read");
      }
      return value;
    }
  }
}
