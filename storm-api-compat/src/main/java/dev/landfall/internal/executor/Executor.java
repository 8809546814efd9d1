package dev.landfall.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.metrics.MetricsSnapshot;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.transport.BatchRecord;
import dev.landfall.internal.transport.Chunks;
import dev.landfall.internal.transport.FeedbackChannel;
import dev.landfall.internal.transport.Inbox;
import dev.landfall.internal.transport.Message;
import dev.landfall.internal.transport.Outbox;
import dev.landfall.internal.transport.OutputQueue;
import dev.landfall.internal.workarounds.Causes;
import dev.landfall.internal.worker.Worker;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One Storm executor. An engine gives it batch records with {@link #receive}, and takes its output
 * with {@link #ship}. The executor's own thread calls {@link #step}; all other methods are for
 * other threads.
 */
public final class Executor {
  /** What {@link #step} returns when it must not be called again. */
  public static final long STOPPED = -1;

  private static final Logger LOG = LoggerFactory.getLogger(Executor.class);
  private static final long FLOOD_WAIT_NANOS = 500_000;

  private final ExecutorContext context;
  private final ExecutorSpec spec;
  private final FeedbackChannel feedbackChannel;
  private final Map<String, Object> data;
  private final Inbox inbox;
  private final ExecutorTimes times;
  private final OutputQueue output = new OutputQueue();
  private final AtomicLong pauses = new AtomicLong();

  private volatile @Nullable Worker worker;
  private volatile @Nullable ExecutorThread thread;
  private volatile @Nullable ExecutorLoop<?> loop;
  private volatile @Nullable Thread waitingEngine;
  private volatile boolean isStopping;

  /** The executor's tasks find {@code data} among their executor data. */
  public Executor(
      ExecutorContext context,
      ExecutorSpec spec,
      FeedbackChannel feedbackChannel,
      Map<String, Object> data) {
    this.context = context;
    this.spec = spec;
    this.feedbackChannel = feedbackChannel;
    this.data = data;
    times = new ExecutorTimes(context.services()::nanoTime);
    inbox = context.inboxes().inboxOf(spec.firstTask());
  }

  public ExecutorSpec spec() {
    return spec;
  }

  /** Sets what tells the engine, from any thread and without blocking, to call {@link #ship}. */
  public void onReady(Runnable listener) {
    output.onReady(listener);
  }

  /** Puts all output straight into its receivers' inboxes, which must be in this runtime. */
  public void bypassEngine() {
    output.onReady(
        () -> {
          synchronized (output) {
            for (BatchRecord record = output.poll(); record != null; record = output.poll()) {
              for (int task : record.receivers(context.plan())) {
                context.inboxes().deliver(record, task);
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
    context.state().throwIfFailed();
    // Bounded, or a fast executor would keep the engine from its checkpoints.
    for (int left = output.size(); left > 0; left--) {
      Chunks.of(requireNonNull(output.poll())).forEach(engine);
    }
  }

  /**
   * As {@link #ship}, for a link, which asks for one batch record at a time and cuts it up itself.
   */
  public @Nullable BatchRecord pollOutput() {
    context.state().throwIfFailed();
    return output.poll();
  }

  /**
   * Queues a batch record for one of this executor's tasks, and holds up the engine's thread while
   * the executor {@link #isFlooded}. Meanwhile it runs {@code ship}, since the executor may be
   * waiting for the engine to take its output.
   */
  public void receive(BatchRecord record, int task, Runnable ship) throws InterruptedException {
    context.inboxes().deliver(record, task);
    while (isFlooded()) {
      ship.run();
      TimeUnit.NANOSECONDS.sleep(FLOOD_WAIT_NANOS);
    }
  }

  /**
   * Whether the engine must hold back further input. Senders in this JVM pause by themselves, but
   * those in other JVMs cannot see a full inbox.
   */
  public boolean isFlooded() {
    return !context.inboxes().isInOneJvm() && inbox.isFlooded() && !isStopping;
  }

  /** Whether the executor has executed all tuples that have arrived, and sent on the results. */
  public boolean isCaughtUp() {
    ExecutorLoop<?> running = loop;
    return running != null && !inbox.hasArrivals() && running.outbox().isEmpty();
  }

  /**
   * Waits up to {@code nanos} for the executor to execute the tuples that have arrived and flush.
   */
  public void awaitFlush(long nanos) {
    waitingEngine = Thread.currentThread();
    long deadline = System.nanoTime() + nanos;
    for (long left = nanos; left > 0 && !hasFlushed(); left = deadline - System.nanoTime()) {
      LockSupport.parkNanos(this, left);
    }
    waitingEngine = null;
  }

  /** Starts the executor's thread, whose first step starts {@code own} unless another has. */
  public void start(Worker own) {
    worker = own;
    ExecutorThread started =
        context
            .services()
            .newThread(
                spec.component() + "-executor" + spec.tasks(),
                own.subject().hasPlugins()
                    ? () -> own.subject().run(this::stepUntilWait)
                    : this::step);
    thread = started;
    inbox.open(started);
    started.start();
  }

  /**
   * Does a little of the executor's work. It never waits, though the user's code in it may.
   *
   * @return how many nanoseconds the thread may wait before the next step, unless it is woken; or
   *     {@link #STOPPED}
   */
  long step() {
    times.enter(ExecutorTimes.Phase.BUSY);
    long wait = advance();
    if (wait != ExecutorLoop.NO_WAIT && times.isBusy()) {
      times.enter(ExecutorTimes.Phase.IDLE);
    }
    return wait;
  }

  /** Taking on a subject costs more than a step. */
  private long stepUntilWait() {
    long wait = step();
    while (wait == ExecutorLoop.NO_WAIT) {
      wait = step();
    }
    return wait;
  }

  private long advance() {
    ExecutorLoop<?> running = loop;
    if (running == null && !startWorker()) {
      return STOPPED;
    }
    try {
      if (running == null) {
        running = newLoop();
        loop = running;
        running.createTasks();
      }
      return isStopping ? STOPPED : running.step();
    } catch (Throwable e) {
      stopFor(running == null ? spec.firstTask() : running.currentTask(), e);
      return STOPPED;
    }
  }

  /** How many of its steps have found nothing to do. */
  public long pauses() {
    return pauses.get();
  }

  /**
   * Whether nothing waits in or for the executor, and it has paused at least {@code minPauses}
   * times in all. A thread that cannot go on counts as paused.
   */
  public boolean isIdleAfter(long minPauses) {
    ExecutorThread running = thread;
    boolean isPaused =
        running == null || running.cannotGoOn() || (pauses.get() >= minPauses && !inbox.hasWork());
    ExecutorLoop<?> started = loop;
    return isPaused && (started == null || started.outbox().isEmpty());
  }

  /** Whether no tuple waits in or for the executor, and a spout has seen its deactivation. */
  public boolean isDrained() {
    ExecutorLoop<?> running = loop;
    return running == null
        || (!inbox.hasBacklog() && !running.isActiveSpout() && running.outbox().isEmpty());
  }

  public boolean hasPendingTrees() {
    ExecutorLoop<?> running = loop;
    return running != null && running.pendingCount() > 0;
  }

  /** Returns the present values of its tasks' metrics. */
  public Map<MetricsSnapshot.Key, Number> metrics() {
    ExecutorLoop<?> running = loop;
    return running == null ? Map.of() : running.metrics();
  }

  /** Fails the trees that its spouts wait for, before their next {@code nextTuple}. */
  public void failPendingTrees() {
    inbox.add(new Message.Action(() -> requireNonNull(loop).failPendingTrees()));
  }

  /** Passes the run's present credentials on, before the next tuple. */
  public void refreshCredentials() {
    inbox.add(new Message.Action(() -> requireNonNull(loop).refreshCredentials()));
  }

  public ExecutorTimes times() {
    return times;
  }

  /** Whether its tasks are open, or wait only for the topology to be activated. */
  public boolean isReady() {
    ExecutorLoop<?> running = loop;
    return running != null && (running.isOpen() || !context.state().isActive());
  }

  public void wake() {
    inbox.wake();
  }

  /** See {@link Outbox#flushIfStale}. */
  public boolean flushIfStale() {
    ExecutorLoop<?> running = loop;
    return running != null && running.outbox().flushIfStale();
  }

  /** Has the engine call {@link #ship}, which throws after a failure. */
  public void signalEngine() {
    output.signal();
  }

  /** Makes the next step the last. Returns the thread, unless the executor was never started. */
  public Optional<ExecutorThread> requestStop() {
    isStopping = true;
    inbox.wake();
    return Optional.ofNullable(thread);
  }

  /** Calls {@code close} or {@code cleanup} on the caller's thread. */
  public void closeTasks() {
    ExecutorLoop<?> stopped = loop;
    if (stopped != null) {
      stopped.close();
    }
  }

  ExecutorContext context() {
    return context;
  }

  Map<String, Object> data() {
    return data;
  }

  Inbox inbox() {
    return inbox;
  }

  boolean isStopping() {
    return isStopping;
  }

  Outbox newOutbox(Map<String, Object> conf) {
    return new Outbox(
        context.inboxes(), spec, conf, output, feedbackChannel, context.flushTimer()::wake);
  }

  void countPause() {
    pauses.incrementAndGet();
    LockSupport.unpark(waitingEngine);
  }

  void interrupt() {
    requireNonNull(thread).interrupt();
  }

  Set<Thread> startedThreads() {
    return requireNonNull(thread).startedThreads();
  }

  /** Reports that user code threw, and fails the run. */
  void fail(int task, Throwable cause) {
    Throwable explained = Causes.explained(cause);
    if (context.state().mode().isOnCluster()) {
      LOG.error("{}, failed", describe(task), explained);
    }
    context.state().stats().report(spec.component(), explained);
    context.state().fail(describe(task) + ", failed", explained);
    output.signal();
  }

  String describe(int task) {
    return "%s \"%s\", task %d".formatted(isSpout() ? "Spout" : "Bolt", spec.component(), task);
  }

  boolean isSpout() {
    return context.plan().component(spec.component()).isSpout();
  }

  private boolean hasFlushed() {
    ExecutorLoop<?> running = loop;
    return running != null && !inbox.hasArrivals() && !running.outbox().isDirty();
  }

  private ExecutorLoop<?> newLoop() {
    return isSpout()
        ? new SpoutLoop(this, requireNonNull(worker))
        : new BoltLoop(this, requireNonNull(worker));
  }

  private boolean startWorker() {
    try {
      return requireNonNull(worker).start(context.state()::credentials);
    } catch (Throwable e) {
      context
          .state()
          .fail(
              "A hook, metrics reporter or credentials plugin of worker "
                  + spec.worker()
                  + " failed to start",
              e);
      output.signal();
      return false;
    }
  }

  private void stopFor(int task, Throwable thrown) {
    if (isStopping || Causes.isExit(thrown)) {
      LOG.debug("Executor {} threw while it was being stopped", spec, thrown);
    } else if (Causes.isInterruption(thrown)) {
      context.state().stats().report(spec.component(), thrown);
      LOG.warn(
          "Tasks {} of \"{}\" were interrupted, and have stopped as they would on Storm",
          spec.tasks(),
          spec.component(),
          thrown);
    } else {
      fail(task, thrown);
    }
  }
}
