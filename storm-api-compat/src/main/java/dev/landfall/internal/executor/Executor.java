package dev.landfall.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.landfall.TopologyFailedException;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.transport.BatchRecord;
import dev.landfall.internal.transport.FeedbackChannel;
import dev.landfall.internal.transport.Inbox;
import dev.landfall.internal.transport.Outbox;
import dev.landfall.internal.transport.OutputQueue;
import dev.landfall.internal.workarounds.Causes;
import dev.landfall.internal.worker.Worker;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.storm.utils.Time;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One executor as an engine sees it: batch records go in and come out. Its thread runs the
 * component's {@link ExecutorLoop}. All methods are for other threads.
 */
public final class Executor {
  private static final Logger LOG = LoggerFactory.getLogger(Executor.class);
  private static final long FLOOD_WAIT_NANOS = 500_000;

  private final TopologyRuntime runtime;
  private final ExecutorSpec spec;
  private final FeedbackChannel feedbackChannel;
  private final Map<String, Object> data;
  private final Inbox inbox;
  private final OutputQueue output = new OutputQueue();
  private volatile @Nullable Thread thread;
  private volatile @Nullable ExecutorLoop<?> loop;
  private volatile @Nullable Thread idleWaiter;
  private volatile boolean isStopping;
  private final AtomicLong pauses = new AtomicLong();

  Executor(
      TopologyRuntime runtime,
      ExecutorSpec spec,
      FeedbackChannel feedbackChannel,
      Map<String, Object> data) {
    this.data = data;
    this.runtime = runtime;
    this.spec = spec;
    this.feedbackChannel = feedbackChannel;
    inbox = runtime.inboxes().inboxOf(spec.firstTask());
  }

  public ExecutorSpec spec() {
    return spec;
  }

  /** Sets what tells the engine, from any thread and without blocking, to call {@link #ship}. */
  public void onReady(Runnable listener) {
    output.onReady(listener);
  }

  /**
   * Puts each batch record straight into its receivers' inboxes, which must all be in this host.
   */
  public void bypassEngine() {
    output.onReady(
        () -> {
          synchronized (output) {
            for (BatchRecord record = output.poll(); record != null; record = output.poll()) {
              for (int task : record.receivers(runtime.plan())) {
                runtime.inboxes().deliver(record, task);
              }
            }
          }
        });
  }

  /**
   * Hands the engine the batch records that wait for forward edges, in order.
   *
   * @throws TopologyFailedException if a task in this JVM has failed
   */
  public void ship(Consumer<BatchRecord> engine) {
    runtime.state().throwIfFailed();
    // Bounded, or a fast executor would keep the engine from its checkpoints.
    for (int left = output.size(); left > 0; left--) {
      engine.accept(requireNonNull(output.poll()));
    }
  }

  /**
   * Queues a batch record for one of this executor's tasks. Senders in other JVMs cannot see a full
   * inbox, so the call then holds up the engine until there is room. Meanwhile it runs {@code
   * ship}, since the executor may be waiting for that.
   */
  public void receive(BatchRecord record, int task, Runnable ship) throws InterruptedException {
    runtime.inboxes().deliver(record, task);
    while (!runtime.inboxes().isInOneJvm() && inbox.isFlooded() && !isStopping) {
      ship.run();
      TimeUnit.NANOSECONDS.sleep(FLOOD_WAIT_NANOS);
    }
  }

  /** Whether the executor has worked off all input that has arrived, and sent the results. */
  public boolean isIdle() {
    ExecutorLoop<?> running = loop;
    return running != null && !inbox.hasArrivals() && running.outbox.isEmpty();
  }

  /** Waits up to {@code nanos} for the executor to work off its input and to flush. */
  public void awaitIdle(long nanos) {
    idleWaiter = Thread.currentThread();
    long deadline = System.nanoTime() + nanos;
    for (long left = nanos; left > 0 && isWorking(); left = deadline - System.nanoTime()) {
      LockSupport.parkNanos(this, left);
    }
    idleWaiter = null;
  }

  private boolean isWorking() {
    ExecutorLoop<?> running = loop;
    return running == null || inbox.hasArrivals() || running.outbox.isDirty();
  }

  /** How often it has found nothing to do. */
  long pauses() {
    return pauses.get();
  }

  /** Whether its thread has ended, or sleeps until a test moves the time on. */
  boolean cannotGoOn() {
    Thread running = thread;
    return running == null
        || !running.isAlive()
        || (Time.isSimulating() && Time.isThreadWaiting(running));
  }

  boolean hasSentAll() {
    ExecutorLoop<?> running = loop;
    return running == null || running.outbox.isEmpty();
  }

  /** Has the engine call {@link #ship}, which throws after a failure. */
  void signalEngine() {
    output.signal();
  }

  @Nullable ExecutorLoop<?> loop() {
    return loop;
  }

  void signalIdle() {
    pauses.incrementAndGet();
    LockSupport.unpark(idleWaiter);
  }

  void start(Worker worker) {
    Thread started =
        TopologyRuntime.newThread(() -> run(worker), spec.component() + "-executor" + spec.tasks());
    thread = started;
    inbox.open(started);
    started.start();
  }

  void wake() {
    inbox.wake();
  }

  void flushIfStale() {
    ExecutorLoop<?> running = loop;
    if (running != null) {
      running.outbox.flushIfStale();
    }
  }

  boolean isQuiet() {
    ExecutorLoop<?> running = loop;
    return running == null || (!inbox.hasBacklog() && running.isQuiet());
  }

  boolean hasPendingTrees() {
    return loop instanceof SpoutLoop spout && spout.pendingCount() > 0;
  }

  void requestStop() {
    isStopping = true;
    inbox.wake();
  }

  void interrupt() {
    Thread running = thread;
    if (running != null) {
      running.interrupt();
    }
  }

  void awaitStop(long deadlineNanos) {
    Thread running = thread;
    if (running != null) {
      Uninterruptibles.joinUninterruptibly(
          running, deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
  }

  void warnIfRunning() {
    Thread running = thread;
    if (running != null && running.isAlive()) {
      LOG.warn(
          "Tasks {} of \"{}\" ignore the interrupt. The engine waits for them to return from {}",
          spec.tasks(),
          spec.component(),
          List.of(running.getStackTrace()));
    }
  }

  void closeTasks() {
    ExecutorLoop<?> stopped = loop;
    if (stopped != null) {
      stopped.close();
    }
  }

  boolean isStopping() {
    return isStopping;
  }

  TopologyRuntime runtime() {
    return runtime;
  }

  Map<String, Object> data() {
    return data;
  }

  Inbox inbox() {
    return inbox;
  }

  Outbox newOutbox(Map<String, Object> conf) {
    return new Outbox(runtime.inboxes(), spec, conf, output, feedbackChannel);
  }

  /** Reports that user code threw, and ends the run. */
  void fail(int task, Throwable cause) {
    Throwable explained = Causes.explained(cause);
    runtime.state().stats().report(spec.component(), explained);
    runtime.state().fail(describe(task) + ", failed", explained);
    output.signal();
  }

  String describe(int task) {
    String kind = runtime.plan().component(spec.component()).isSpout() ? "Spout" : "Bolt";
    return "%s \"%s\", task %d".formatted(kind, spec.component(), task);
  }

  private void run(Worker worker) {
    try {
      if (!worker.start()) {
        return;
      }
    } catch (Throwable e) {
      runtime
          .state()
          .fail("A hook or metrics reporter of worker " + spec.worker() + " failed to start", e);
      output.signal();
      return;
    }
    ExecutorLoop<?> running = null;
    try {
      running =
          runtime.plan().component(spec.component()).isSpout()
              ? new SpoutLoop(this, worker)
              : new BoltLoop(this, worker);
      loop = running;
      running.run();
    } catch (Throwable e) {
      if (isStopping || Causes.isExit(e)) {
        LOG.debug("Executor {} threw while it was being stopped", spec, e);
      } else if (Causes.isInterruption(e)) {
        runtime.state().stats().report(spec.component(), e);
        LOG.warn(
            "Tasks {} of \"{}\" were interrupted, and have stopped as they would on Storm",
            spec.tasks(),
            spec.component(),
            e);
      } else {
        fail(running == null ? spec.firstTask() : running.currentTask, e);
      }
    }
  }
}
