package dev.landfall.internal.executor;

import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.StreamSpec;
import dev.landfall.internal.state.DurableStateProvider;
import dev.landfall.internal.state.TaskState;
import dev.landfall.internal.transport.Outbox;
import dev.landfall.internal.workarounds.ShellExitGuard;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.hooks.ITaskHook;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.ReflectionUtils;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One copy of a spout or bolt, with its context and its streams.
 *
 * @param <T> the spout or bolt
 */
final class Task<T> {
  private static final Logger LOG = LoggerFactory.getLogger(Task.class);

  final int id;
  final TopologyContext context;
  final T component;
  final Outbox outbox;
  final boolean isDebug;

  /** Is null unless the task keeps its state in the engine's checkpoints. */
  final @Nullable TaskState durable;

  /** Whether its {@code open} or {@code prepare} has returned. */
  volatile boolean isOpen;

  /** Whether it takes the place of a copy that has failed in this JVM. */
  boolean isRecreated;

  /** Whether an {@code execute} or {@code nextTuple} has returned. Other threads see that late. */
  boolean hasWorked;

  /** The threads that it has started while it opened. */
  Set<Thread> ownThreads = Set.of();

  private final BiConsumer<Task<T>, RuntimeException> onSubprocessDeath;
  private final AtomicBoolean isClosed = new AtomicBoolean();
  private volatile @Nullable Throwable failure;

  private final RunStats stats;

  /** The context's own list, to which the task may add at any time. */
  private final Collection<ITaskHook> hooks;

  private final Map<String, OutStream> streams = new HashMap<>();

  /** Spares most emits the lookup. */
  private final @Nullable OutStream defaultStream;

  Task(
      T component,
      TopologyContext context,
      Map<String, Object> conf,
      Outbox outbox,
      Routes routes,
      RunStats stats,
      @Nullable TaskState durable,
      BiConsumer<Task<T>, RuntimeException> onSubprocessDeath) {
    this.durable = durable;
    if (durable != null) {
      DurableStateProvider.attach(durable, context);
    }
    this.component = component;
    this.context = context;
    this.outbox = outbox;
    this.stats = stats;
    this.onSubprocessDeath = onSubprocessDeath;
    id = context.getThisTaskId();
    hooks = context.getHooks();
    isDebug = ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_DEBUG), false);
    for (Routes.Route route : routes.all()) {
      streams.put(route.stream().id(), new OutStream(this, route, counts(route.stream())));
    }
    defaultStream = streams.get(Utils.DEFAULT_STREAM_ID);

    for (String hook : ObjectReader.getStrings(conf.get(Config.TOPOLOGY_AUTO_TASK_HOOKS))) {
      context.addTaskHook(ReflectionUtils.newInstance(hook));
    }
  }

  /** Returns the stream for an emit; {@code directTask} is null unless that is an emitDirect. */
  OutStream stream(String streamId, @Nullable Integer directTask) {
    OutStream stream =
        Utils.DEFAULT_STREAM_ID.equals(streamId) ? defaultStream : streams.get(streamId);
    if (stream != null) {
      return stream;
    }
    String problem =
        "Unknown stream ID: %s. Declare it in declareOutputFields of \"%s\"."
            .formatted(streamId, context.getThisComponentId());
    // The types are Storm's.
    throw directTask == null
        ? new IllegalArgumentException(problem)
        : new NullPointerException(problem);
  }

  Counts counts(StreamSpec stream) {
    return stats.of(id, stream);
  }

  boolean hasHooks() {
    return !hooks.isEmpty();
  }

  /** Logs a step of this task; for callers that have checked {@link #isDebug}. */
  void debug(String step, Object subject) {
    LOG.info("{}:{} {} {}", context.getThisComponentId(), id, step, subject);
  }

  /**
   * Whether this copy has failed. Its threads may live on, but their emits and acks are dropped.
   */
  boolean isDiscarded() {
    return failure != null;
  }

  /**
   * Returns the first cause that any caller gave. {@code ifFirst} runs before a second caller
   * returns.
   */
  synchronized Throwable markDiscarded(Throwable cause, Runnable ifFirst) {
    Throwable first = failure;
    if (first != null) {
      return first;
    }
    failure = cause;
    ifFirst.run();
    return cause;
  }

  /** Returns true to the one caller that is to close the task. */
  boolean claimClose() {
    return !isClosed.getAndSet(true);
  }

  void reportError(Throwable error) {
    if (ShellExitGuard.isBeingReported()) {
      onSubprocessDeath.accept(
          this,
          new IllegalStateException("Its subprocess has died, hangs or broke the protocol", error));
      throw ShellExitGuard.endOfThread();
    }
    LOG.error("Task {} of \"{}\" reported an error", id, context.getThisComponentId(), error);
    stats.report(context.getThisComponentId(), error);
  }

  /** Emits, untracked, to the topology's metrics consumers. */
  void emitMetrics(List<Object> values) {
    OutStream stream = stream(Constants.METRICS_STREAM_ID, null);
    outbox.lock();
    try {
      stream.route(values, null).forEach(consumer -> stream.add(consumer, values));
    } finally {
      outbox.unlock();
    }
  }
}
