package dev.landfall.beam.internal.seam;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.internal.pipeline.TaskKey;
import dev.landfall.beam.internal.station.Envelope;
import dev.landfall.beam.internal.station.Pumps;
import dev.landfall.internal.seam.Outlets;
import dev.landfall.internal.seam.Seam;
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
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Serves inlets and outlets. An element is an {@link Envelope}, with the union tag 0, or a Row for
 * the inlet whose place its tag gives, from 1. A Row stays in state until Storm code has acked it.
 *
 * <p>Storm has no event time, so output is stamped with the processing time. Savepoints hold the
 * two states under ids whose last part is the version of their format.
 */
final class SeamFn extends DoFn<KV<TaskKey, RawUnionValue>, Envelope> {
  private static final long serialVersionUID = 1L;
  private static final String CALLS = "calls-1";
  private static final String UNACKED = "unacked-input-1";
  private static final String PUMP = "pump";
  private static final String END = "end";

  @StateId(CALLS)
  @SuppressWarnings("unused") // Beam finds it by reflection.
  private final StateSpec<ValueState<Long>> callsSpec = StateSpecs.value(VarLongCoder.of());

  @StateId(UNACKED)
  @SuppressWarnings("unused")
  private final StateSpec<MapState<Long, RawUnionValue>> unackedSpec;

  @TimerId(PUMP)
  @SuppressWarnings("unused")
  private final TimerSpec pumpSpec = TimerSpecs.timer(TimeDomain.PROCESSING_TIME);

  @TimerId(END)
  @SuppressWarnings("unused")
  private final TimerSpec endSpec = TimerSpecs.timer(TimeDomain.EVENT_TIME);

  private final Site site;
  private final List<String> inlets;
  private final Map<String, Map<String, RowOutput>> outputs = new HashMap<>();
  private final TupleTag<Envelope> envelopes;
  private final boolean isInLockstep;
  private transient Outlets.@Nullable Receipt receipt;
  private transient long lastWorkNanos;

  SeamFn(
      Site site,
      List<String> inlets,
      Coder<RawUnionValue> coder,
      List<RowOutput> outputs,
      TupleTag<Envelope> envelopes,
      boolean isInLockstep) {
    this.isInLockstep = isInLockstep;
    this.site = site;
    this.inlets = inlets;
    this.envelopes = envelopes;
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
    site.setUp();
  }

  @Teardown
  public void tearDown() {
    site.tearDown();
  }

  @ProcessElement
  public void receive(
      @Element KV<TaskKey, RawUnionValue> element,
      @Timestamp Instant time,
      @StateId(CALLS) ValueState<Long> calls,
      @StateId(UNACKED) MapState<Long, RawUnionValue> unacked,
      @TimerId(PUMP) Timer timer,
      @TimerId(END) Timer end,
      MultiOutputReceiver out)
      throws InterruptedException {
    Call call = new Call(element.getKey().task(), time, calls, unacked, out);
    RawUnionValue value = element.getValue();
    if (!(value.getValue() instanceof Envelope envelope)) {
      long number = requireNonNull(calls.read());
      unacked.put(number, value);
      call.offer(number, value);
      if (site.mayWait()) {
        call.seam.inlets().awaitRoom(inlets.get(value.getUnionTag() - 1), call::pump);
      }
      lastWorkNanos = System.nanoTime();
    } else if (envelope.isSignal()) {
      Pumps.set(timer, time, 1);
      holdAt(end, time);
    } else {
      site.receive(envelope, call.task, call::pump);
    }
    call.pump();
  }

  @OnTimer(PUMP)
  public void pump(
      @Key TaskKey key,
      @Timestamp Instant time,
      @StateId(CALLS) ValueState<Long> calls,
      @StateId(UNACKED) MapState<Long, RawUnionValue> unacked,
      @TimerId(PUMP) Timer timer,
      @TimerId(END) Timer end,
      MultiOutputReceiver out) {
    new Call(key.task(), time, calls, unacked, out).pump();
    Pumps.set(timer, time, Pumps.millisAfter(lastWorkNanos, isInLockstep, 1));
    // The DirectRunner puts off a due timer that its bundle has set again, so not every call may.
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
    site.finish(key.task(), new Call(key.task(), time, calls, unacked, out)::pump);
  }

  @FinishBundle
  public void finishBundle(BundleFinalizer finalizer) {
    if (receipt != null && !receipt.isEmpty()) {
      finalizer.afterBundleCommit(BoundedWindow.TIMESTAMP_MAX_VALUE, receipt::ack);
      receipt = null;
    }
  }

  private static void holdAt(Timer end, Instant time) {
    end.withOutputTimestamp(Pumps.notBefore(time)).set(GlobalWindow.INSTANCE.maxTimestamp());
  }

  /** One call of the runner's, for one task. */
  private final class Call {
    final int task;
    final Seam seam;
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
      this.time = Pumps.notBefore(time);
      this.unacked = unacked;
      this.out = out;
      seam = site.enter(task, calls);
      if (seam.inlets().claimRestore()) {
        Map<Long, RawUnionValue> inOrder = new TreeMap<>();
        unacked.entries().read().forEach(entry -> inOrder.put(entry.getKey(), entry.getValue()));
        inOrder.forEach(this::offer);
      }
    }

    void offer(long number, RawUnionValue input) {
      seam.inlets()
          .offer(
              inlets.get(input.getUnionTag() - 1),
              number,
              new ArrayList<>(((Row) requireNonNull(input.getValue())).getValues()));
    }

    void pump() {
      if (receipt == null) {
        receipt = new Outlets.Receipt();
      }
      if (seam.outlets().drain(this::output, receipt) > 0) {
        lastWorkNanos = System.nanoTime();
      }
      site.ship(
          task,
          envelope -> {
            lastWorkNanos = System.nanoTime();
            out.get(envelopes).outputWithTimestamp(envelope, time);
          });
      seam.inlets().settle(unacked::remove);
    }

    private void output(String component, String stream, List<Object> values) {
      RowOutput output = requireNonNull(requireNonNull(outputs.get(component)).get(stream));
      out.get(output.tag()).outputWithTimestamp(output.toRow(values), time);
    }
  }
}
