package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.WORKER_PROCESS;
import static dev.landfall.conformance.internal.rules.Fixtures.numbers;
import static dev.landfall.conformance.internal.rules.Fixtures.pair;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.Difference;
import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.harness.TopologyRun;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.probe.ProbeTaskHook;
import dev.landfall.conformance.internal.probe.ProbeWorkerHook;
import dev.landfall.conformance.internal.requests.Request;
import dev.landfall.conformance.internal.trace.Delivery;
import dev.landfall.conformance.internal.trace.Event;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.Config;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 7: ticks, start, activation, hooks and shutdown. */
@Execution(ExecutionMode.CONCURRENT)
class LifecycleRules {
  private static final int WAIT_SECS = 2;

  /**
   * The spout emits 0, which the bolt holds until the spout is inactive, and later 1, which fails.
   */
  private static final Experiment LIFECYCLE =
      run -> {
        var emitted = new AtomicInteger();
        TopologyBuilder builder =
            spoutOnly(
                new ProbeSpout("n")
                    .always(
                        task -> {
                          if (emitted.get() == 0
                              || (emitted.get() == 1 && task.journal().signalled("again"))) {
                            int n = emitted.getAndIncrement();
                            task.out().emit(new Values(n), n);
                          }
                        })
                    .onOpen(task -> task.context().addTaskHook(new ProbeTaskHook())));
        builder
            .setBolt(
                "bolt",
                new ProbeBolt()
                    .onPrepare(task -> task.context().addTaskHook(new ProbeTaskHook()))
                    .onTuple(
                        (task, tuple) -> {
                          if (tuple.getInteger(0) == 0) {
                            task.journal().awaitSignal("inactive");
                            task.out().ack(tuple);
                          } else {
                            task.out().fail(tuple);
                          }
                          task.journal().note("executed");
                        }))
            .shuffleGrouping("spout");
        builder.addWorkerHook(new ProbeWorkerHook());
        var options = new SubmitOptions(TopologyInitialStatus.INACTIVE);
        options.set_creds(new Credentials(new HashMap<>(Map.of("token", "made up"))));
        run.submit(builder.createTopology(), Map.of(), options);
        activateAndKill(run);
      };

  private static void activateAndKill(TopologyRun run) {
    String name = run.name();
    run.await(1, "worker.start");
    // Nothing can signal that a task stays unopened, so give it the time to open wrongly.
    Utils.sleep(500);
    run.journal().note("before activation", run.trace().texts());
    run.journal().note("status", run.process().call(Request.listed(name)));
    run.command(nimbus -> nimbus.activate(name));
    run.await(1, Delivery.KIND);
    run.command(nimbus -> nimbus.deactivate(name));
    run.await(1, "deactivate");
    run.journal().signal("inactive");
    run.awaitOutcomes(1);
    run.journal().signal("again");
    run.command(nimbus -> nimbus.activate(name));
    run.await(1, "hook.spoutFail");
    run.await(2, "hook.boltExecute");
    run.journal().note("killing");
    run.process().call(Request.kill(name, WAIT_SECS));
    run.await(1, "worker.shutdown");
  }

  private static final Experiment TICKS =
      run -> {
        TopologyBuilder builder = spoutOnly(ProbeSpout.counting(1));
        builder.setBolt("shared", new ProbeBolt()).setNumTasks(3).allGrouping("spout");
        builder
            .setBolt("slower", new ProbeBolt())
            .addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 2);
        run.submit(
            builder,
            Map.of(
                Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS,
                1,
                Config.TOPOLOGY_AUTO_TASK_HOOKS,
                List.of(ProbeTaskHook.class.getName())));
        run.awaitOutcomes(1);
        run.await(
            "a slower tick and two rounds of the others",
            trace ->
                trace.of("slower").kind("tick").size() > 0
                    && trace.of("shared").kind("tick").size() >= 6);
      };

  /** The bolt blocks on the first of five tuples, and the kill leaves its wait to the default. */
  private static final Experiment BACKLOG = run -> backlog(run, false);

  private static final Experiment RELEASED_BACKLOG = run -> backlog(run, true);

  private static void backlog(TopologyRun run, boolean release) {
    String name = run.name();
    run.submit(
        pair(
            ProbeSpout.counting(5),
            new ProbeBolt()
                .acking(
                    (task, tuple) -> {
                      try {
                        task.journal().awaitSignal("release");
                      } catch (InterruptedException e) {
                        task.journal().note("interrupted");
                        throw e;
                      }
                    })),
        Map.of(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, WAIT_SECS));
    run.await(1, Delivery.KIND);
    run.journal().note("killing");
    run.command(nimbus -> nimbus.killTopology(name));
    if (release) {
      // An engine that drains needs the bolt to go on once the wait is over.
      Utils.sleep(WAIT_SECS * 1000L + 500);
      run.journal().signal("release");
    } else {
      run.await(1, "interrupted");
    }
    run.await(1, "cleanup");
    run.await(1, "close");
  }

  private static Trace killedWithBacklog(EngineUnderTest engine) {
    return engine.observe(engine.claims(Difference.DRAINING_SHUTDOWN) ? RELEASED_BACKLOG : BACKLOG);
  }

  @Rule(number = "7.1", title = "Every task of a bolt gets ticks")
  void ticks(EngineUnderTest engine) {
    Trace ticks = engine.observe(TICKS).kind("tick");
    assertThat(ticks.of("shared").texts())
        .containsOnly("tick __system -1 __tick [rate_secs] Integer 1");
    assertThat(ticks.of("shared").events()).extracting(Event::task).startsWith(2, 3, 4, 2, 3, 4);
    assertThat(ticks.of("slower").texts())
        .containsOnly("tick __system -1 __tick [rate_secs] Integer 2");
    assertThat(engine.observe(TICKS).kind("ack", "fail").texts()).containsExactly("ack 0");
  }

  @Rule(number = "7.2", title = "The first tick comes a period after prepare")
  void firstTick(EngineUnderTest engine) {
    Trace bolt = engine.observe(TICKS).of("slower");
    assertThat(bolt.kind("tick").events().get(0).millis() - bolt.only("prepare").millis())
        .isGreaterThan(1900);
  }

  @Rule(number = "7.3", title = "The order of starting", onCluster = WORKER_PROCESS)
  void start(EngineUnderTest engine) {
    Trace trace = engine.observe(LIFECYCLE);
    assertThat(trace.kind("worker.start", "open", "prepare").texts())
        .hasSize(3)
        .startsWith("worker.start");
    assertThat(trace.of("spout").kind("credentials", "open", "activate", "nextTuple").texts())
        .startsWith("credentials {token=made up}", "open", "activate", "nextTuple");
    assertThat(trace.of("bolt").kind("credentials", "prepare", Delivery.KIND).texts())
        .startsWith("credentials {token=made up}", "prepare", "execute spout 3 default 0");
    assertThat(engine.observe(TICKS).of("shared").kind("prepare", Delivery.KIND, "tick").events())
        .extracting(Event::toString)
        .startsWith("shared:2 prepare", "shared:3 prepare", "shared:4 prepare");
  }

  @Rule(number = "7.4", title = "An inactive topology is not opened", onCluster = WORKER_PROCESS)
  void submittedInactive(EngineUnderTest engine) {
    Trace trace = engine.observe(LIFECYCLE);
    assertThat(trace.fact("before activation")).isEqualTo("[worker.start]");
    assertThat(trace.fact("status")).startsWith("[INACTIVE ");
  }

  @Rule(
      number = "7.5",
      title = "A deactivated spout gets outcomes but no nextTuple",
      onCluster = WORKER_PROCESS)
  void deactivation(EngineUnderTest engine) {
    assertThat(
            engine
                .observe(LIFECYCLE)
                .kind("activate", "deactivate", "nextTuple", "ack", "fail")
                .texts())
        .startsWith(
            "activate", "nextTuple", "deactivate", "ack 0", "activate", "nextTuple", "fail 1");
  }

  @Rule(number = "7.6", title = "The order of shutting down", onCluster = WORKER_PROCESS)
  void kill(EngineUnderTest engine) {
    Trace trace = engine.observe(LIFECYCLE);
    assertThat(trace.of("spout").kind("fail", "deactivate", "hook.cleanup", "close").texts())
        .endsWith("fail 1", "deactivate", "hook.cleanup", "close");
    assertThat(trace.of("bolt").kind("hook.cleanup", "cleanup").texts())
        .containsExactly("hook.cleanup", "cleanup");
    assertThat(trace.kind("close", "cleanup", "worker.shutdown").texts())
        .hasSize(3)
        .endsWith("worker.shutdown");
  }

  @Rule(number = "7.7", title = "A kill waits, by default for the message timeout")
  void killWait(EngineUnderTest engine) {
    for (Trace trace : List.of(engine.observe(LIFECYCLE), killedWithBacklog(engine))) {
      assertThat(trace.kind("close", "cleanup").events())
          .hasSize(2)
          .allSatisfy(
              end ->
                  assertThat(end.millis() - trace.only("killing").millis())
                      .isGreaterThan(WAIT_SECS * 1000L - 100));
    }
  }

  @Rule(
      number = "7.8",
      title = "Shutdown interrupts and does not drain",
      unless = Difference.DRAINING_SHUTDOWN)
  void noDrain(EngineUnderTest engine) {
    Trace bolt = killedWithBacklog(engine).of("bolt");
    if (engine.claims(Difference.DRAINING_SHUTDOWN)) {
      assertThat(bolt.received()).isEqualTo(numbers(bolt.received().size()));
      assertThat(bolt.kind(Delivery.KIND, "cleanup").texts())
          .containsOnlyOnce("cleanup")
          .endsWith("cleanup");
    } else {
      assertThat(bolt.received()).containsExactly("0");
      assertThat(bolt.only("cleanup").thread()).isNotEqualTo(bolt.only("interrupted").thread());
    }
  }

  @Rule(number = "7.9", title = "Task hooks follow each call")
  void taskHooks(EngineUnderTest engine) {
    Trace trace = engine.observe(LIFECYCLE).where(event -> !event.kind().equals("hook.systemEmit"));
    assertThat(trace.of("spout").where(event -> event.kind().matches("hook.*|ack|fail")).texts())
        .containsExactly(
            "hook.prepare",
            "hook.emit default [0] [2]",
            "ack 0",
            "hook.spoutAck 0",
            "hook.emit default [1] [2]",
            "fail 1",
            "hook.spoutFail 1",
            "hook.cleanup");
    assertThat(trace.of("bolt").where(event -> event.kind().matches("hook.*|executed")).texts())
        .containsExactly(
            "hook.prepare",
            "hook.boltAck [0]",
            "executed",
            "hook.boltExecute [0]",
            "hook.boltFail [1]",
            "executed",
            "hook.boltExecute [1]",
            "hook.cleanup");
  }

  @Rule(number = "7.10", title = "The conf can add a hook to every task")
  void automaticHooks(EngineUnderTest engine) {
    assertThat(
            engine
                .observe(TICKS)
                .where(event -> !event.component().startsWith("__"))
                .kind("hook.prepare")
                .events())
        .extracting(Event::task)
        .containsExactlyInAnyOrder(2, 3, 4, 5, 6);
  }

  @Rule(
      number = "7.11",
      title = "Hooks and metrics see the ackers' streams",
      unless = Difference.NO_ACKER_STREAMS)
  void ackerStreams(EngineUnderTest engine) {
    List<String> streams = engine.observe(LIFECYCLE).facts("hook.systemEmit");
    List<String> metrics = engine.observe(ContextRules.CONTEXT).facts("acker metric");
    if (engine.claims(Difference.NO_ACKER_STREAMS)) {
      assertThat(streams).noneMatch(stream -> stream.startsWith("__ack_"));
      assertThat(metrics).isEmpty();
    } else {
      assertThat(streams).contains("__ack_init", "__ack_ack", "__ack_fail");
      assertThat(metrics).isNotEmpty();
    }
  }
}
