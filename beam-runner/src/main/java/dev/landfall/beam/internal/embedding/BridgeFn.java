package dev.landfall.beam.internal.embedding;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.internal.pipeline.TaskKey;
import dev.landfall.beam.internal.runtime.PollTimers;
import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.internal.embedding.NativeBridge;
import dev.landfall.internal.embedding.NativeOutput;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.state.MapState;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.join.RawUnionValue;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Serves input spouts and output bolts. An element is a {@link SequencedBatch}, with the union tag
 * 0, or a Row for the input spout whose place its tag gives, from 1. A Row stays in state until
 * Storm code has acked it.
 *
 * <p>Storm has no event time, so output is stamped with the processing time. Savepoints hold the
 * two states under ids whose last part is the version of their format.
 */
final class BridgeFn extends DoFn<KV<TaskKey, RawUnionValue>, SequencedBatch> {
  private static final long serialVersionUID = 1L;
  private static final String CALLS = "calls-1";
  private static final String UNACKED = "unacked-input-1";
  private static final String POLL = "pump";
  private static final String END = "end";

  @StateId(CALLS)
  @SuppressWarnings("unused") // Beam finds it by reflection.
  private final StateSpec<ValueState<Long>> callsSpec = StateSpecs.value(VarLongCoder.of());

  @StateId(UNACKED)
  @SuppressWarnings("unused")
  private final StateSpec<MapState<Long, RawUnionValue>> unackedSpec;

  @TimerId(POLL)
  @SuppressWarnings("unused")
  private final TimerSpec pollSpec = TimerSpecs.timer(TimeDomain.PROCESSING_TIME);

  @TimerId(END)
  @SuppressWarnings("unused")
  private final TimerSpec endSpec = TimerSpecs.timer(TimeDomain.EVENT_TIME);

  private final ExecutorSource source;
  private final List<String> inputSpouts;
  private final Map<String, Map<String, RowOutput>> outputs = new HashMap<>();
  private final TupleTag<SequencedBatch> batches;
  private final boolean isDirectRunner;
  private transient NativeOutput.@Nullable PendingAcks pendingAcks;
  private transient @Nullable UncommittedBundles uncommitted;
  private transient long lastWorkNanos;

  BridgeFn(
      ExecutorSource source,
      List<String> inputSpouts,
      Coder<RawUnionValue> coder,
      List<RowOutput> outputs,
      TupleTag<SequencedBatch> batches,
      boolean isDirectRunner) {
    this.isDirectRunner = isDirectRunner;
    this.source = source;
    this.inputSpouts = inputSpouts;
    this.batches = batches;
    outputs.forEach(
        each ->
            this.outputs
                .computeIfAbsent(each.component(), unused -> new HashMap<>())
                .put(each.stream(), each));
    unackedSpec = StateSpecs.map(VarLongCoder.of(), coder);
  }

  @Setup
  public void setUp() {
    lastWorkNanos = System.nanoTime();
    uncommitted = new UncommittedBundles();
    source.setUp();
  }

  @Teardown
  public void tearDown() {
    source.tearDown();
  }

  @ProcessElement
  public void receive(
      @Element KV<TaskKey, RawUnionValue> element,
      @Timestamp Instant time,
      @StateId(CALLS) ValueState<Long> calls,
      @StateId(UNACKED) MapState<Long, RawUnionValue> unacked,
      @TimerId(POLL) Timer timer,
      @TimerId(END) Timer end,
      MultiOutputReceiver out)
      throws InterruptedException {
    Call call = new Call(element.getKey().task(), time, calls, unacked, out);
    RawUnionValue value = element.getValue();
    if (!(value.getValue() instanceof SequencedBatch batch)) {
      long number = requireNonNull(calls.read());
      unacked.put(number, value);
      call.offer(number, value);
      if (source.mayWait()) {
        call.bridge.input().awaitRoom(inputSpouts.get(value.getUnionTag() - 1), call::emitOutput);
      }
      lastWorkNanos = System.nanoTime();
    } else if (batch.isSignal()) {
      PollTimers.set(timer, time, 1);
      holdAt(end, time);
    } else {
      source.receive(batch, call.task, call::emitOutput);
    }
    call.emitOutput();
  }

  @OnTimer(POLL)
  public void onPoll(
      @Key TaskKey key,
      @Timestamp Instant time,
      @StateId(CALLS) ValueState<Long> calls,
      @StateId(UNACKED) MapState<Long, RawUnionValue> unacked,
      @TimerId(POLL) Timer timer,
      @TimerId(END) Timer end,
      MultiOutputReceiver out) {
    new Call(key.task(), time, calls, unacked, out).emitOutput();
    PollTimers.set(timer, time, PollTimers.millisAfter(lastWorkNanos, isDirectRunner, 1));
    // The DirectRunner postpones a due timer if the same bundle sets it again. If every call set
    // the end timer, it would never fire.
    if (requireNonNull(calls.read()) % 2 == 0) {
      holdAt(end, time);
    }
  }

  /**
   * Unlike the window's expiry, this timer holds the watermark back, so the last output can have
   * the processing time too.
   */
  @OnTimer(END)
  public void finish(
      @Key TaskKey key,
      @Timestamp Instant time,
      @StateId(CALLS) ValueState<Long> calls,
      @StateId(UNACKED) MapState<Long, RawUnionValue> unacked,
      MultiOutputReceiver out)
      throws InterruptedException {
    source.finish(key.task(), new Call(key.task(), time, calls, unacked, out)::emitOutput);
  }

  @FinishBundle
  public void finishBundle(BundleFinalizer finalizer) {
    if (pendingAcks != null) {
      requireNonNull(uncommitted).add(pendingAcks, finalizer);
      pendingAcks = null;
    }
  }

  private static void holdAt(Timer end, Instant time) {
    end.withOutputTimestamp(PollTimers.notBefore(time)).set(GlobalWindow.INSTANCE.maxTimestamp());
  }

  /** One call of the runner's, for one task. */
  private final class Call {
    final int task;
    final NativeBridge bridge;
    private final Instant time;
    private final MapState<Long, RawUnionValue> unacked;
    private final MultiOutputReceiver out;

    Call(
        int task,
        Instant time,
        ValueState<Long> calls,
        MapState<Long, RawUnionValue> unacked,
        MultiOutputReceiver out) {
      this.task = task;
      this.time = PollTimers.notBefore(time);
      this.unacked = unacked;
      this.out = out;
      bridge = source.enter(task, calls);
      if (bridge.input().claimRestore()) {
        Map<Long, RawUnionValue> inOrder = new TreeMap<>();
        unacked.entries().read().forEach(entry -> inOrder.put(entry.getKey(), entry.getValue()));
        inOrder.forEach(this::offer);
      }
    }

    void offer(long number, RawUnionValue input) {
      bridge
          .input()
          .offer(
              inputSpouts.get(input.getUnionTag() - 1),
              number,
              new ArrayList<>(((Row) requireNonNull(input.getValue())).getValues()));
    }

    void emitOutput() {
      if (pendingAcks == null) {
        pendingAcks = new NativeOutput.PendingAcks();
      }
      if (bridge.output().drain(this::output, pendingAcks) > 0) {
        lastWorkNanos = System.nanoTime();
      }
      source.ship(
          task,
          batch -> {
            lastWorkNanos = System.nanoTime();
            out.get(batches).outputWithTimestamp(batch, time);
          });
      bridge.input().settle(unacked::remove);
    }

    private void output(String component, String stream, List<Object> values) {
      RowOutput output = requireNonNull(requireNonNull(outputs.get(component)).get(stream));
      out.get(output.tag()).outputWithTimestamp(output.toRow(values), time);
    }
  }
}
