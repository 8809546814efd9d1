package dev.landfall.beam.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.internal.runtime.BeamRuntime;
import dev.landfall.beam.internal.runtime.Deployment;
import dev.landfall.beam.internal.runtime.ExecutorAdapter;
import dev.landfall.beam.internal.runtime.PollTimers;
import dev.landfall.beam.internal.runtime.SequencedBatch;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a bolt's executors and outputs what they emit. Beam allows output only inside a call, so a
 * timer also calls while no input comes: for ticks, cycles and the bolt's own threads.
 *
 * <p>The tasks live in the {@link BeamRuntime}, not in this object or in Beam's state. The state
 * counts calls, which shows when the runner has dropped a bundle's output, and notes when the timer
 * is due.
 *
 * <p>The Flink runner puts this class's simple name in an operator's uid, so savepoints need it.
 */
final class BoltFn extends DoFn<KV<TaskKey, SequencedBatch>, SequencedBatch> {
  private static final long serialVersionUID = 1L;

  /** A quick bolt's output leaves in the call that brought its input. */
  private static final long PROMPT_NANOS = 1_000_000;

  @StateId("calls")
  @SuppressWarnings("unused") // Beam finds it by reflection.
  private final StateSpec<ValueState<Long>> callsSpec = StateSpecs.value(VarLongCoder.of());

  @StateId("due")
  @SuppressWarnings("unused")
  private final StateSpec<ValueState<Long>> dueSpec = StateSpecs.value(VarLongCoder.of());

  @TimerId("pump")
  @SuppressWarnings("unused")
  private final TimerSpec pollSpec = TimerSpecs.timer(TimeDomain.PROCESSING_TIME);

  private final Deployment deployment;
  private transient @Nullable BeamRuntime runtime;

  /**
   * The executors that this instance has served. A new instance may be retrying a bundle whose
   * output was lost, so it has each executor send again what has not arrived.
   */
  private transient @Nullable Set<ExecutorAdapter> visited;

  BoltFn(Deployment deployment) {
    this.deployment = deployment;
  }

  @Setup
  public void setUp() {
    runtime = deployment.acquire();
    visited = new HashSet<>();
  }

  @Teardown
  public void tearDown() {
    if (runtime != null) {
      runtime.close();
      runtime = null;
    }
  }

  @ProcessElement
  public void receive(
      @Element KV<TaskKey, SequencedBatch> element,
      @Timestamp Instant time,
      @StateId("calls") ValueState<Long> calls,
      @StateId("due") ValueState<Long> due,
      @TimerId("pump") Timer poll,
      OutputReceiver<SequencedBatch> out)
      throws InterruptedException {
    int task = element.getKey().task();
    ExecutorAdapter adapter = enter(task, calls);
    boolean isStart = element.getValue().isSignal();
    if (!isStart) {
      adapter.receive(element.getValue(), task, () -> adapter.ship(out::output));
      adapter.awaitIdle(PROMPT_NANOS);
    }
    leave(adapter, isStart && adapter.isPolledBy(task), time, due, poll, out);
  }

  @OnTimer("pump")
  public void onPoll(
      @Key TaskKey key,
      @Timestamp Instant time,
      @StateId("calls") ValueState<Long> calls,
      @StateId("due") ValueState<Long> due,
      @TimerId("pump") Timer poll,
      OutputReceiver<SequencedBatch> out) {
    due.clear();
    ExecutorAdapter adapter = enter(key.task(), calls);
    leave(adapter, adapter.isPolledBy(key.task()), time, due, poll, out);
  }

  private ExecutorAdapter enter(int task, ValueState<Long> calls) {
    ExecutorAdapter adapter = requireNonNull(runtime).adapterOf(task);
    if (requireNonNull(visited).add(adapter)) {
      adapter.shipAgain();
    }
    calls.write(adapter.countCall(task, Objects.requireNonNullElse(calls.read(), 0L)));
    return adapter;
  }

  private void leave(
      ExecutorAdapter adapter,
      boolean keepsPolling,
      Instant time,
      ValueState<Long> due,
      Timer poll,
      OutputReceiver<SequencedBatch> out) {
    boolean isBusy = adapter.isBusy();
    adapter.ship(out::output);
    // The pipeline can end only when no timer is left.
    if ((keepsPolling || isBusy) && !requireNonNull(runtime).isShutDown()) {
      setPollTimer(adapter.pollMillis(deployment.isDirectRunner()), time, due, poll);
    }
  }

  /**
   * Leaves a timer alone that is due soon enough. Each time that one is replaced just as it fires,
   * Flink gains a second series of callbacks, and under load those pile up. The DirectRunner
   * instead needs timers put off, as it reads no input while one is due.
   */
  private void setPollTimer(long millis, Instant time, ValueState<Long> due, Timer poll) {
    long wanted = System.currentTimeMillis() + millis;
    Long pending = due.read();
    if (pending == null || wanted < pending || deployment.isDirectRunner()) {
      due.write(wanted);
      PollTimers.set(poll, time, millis);
    }
  }
}
