package dev.landfall.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.StreamSpec;
import dev.landfall.internal.transport.Message;
import dev.landfall.internal.transport.Outbox;
import dev.landfall.internal.workarounds.ShellExitGuard;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.storm.Config;
import org.apache.storm.Thrift;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.task.ShellBolt;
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

  /** Whether its {@code open} or {@code prepare} has returned. */
  volatile boolean isOpen;

  private final Runnable closeDiscarded;
  private final AtomicBoolean isClosed = new AtomicBoolean();
  private volatile @Nullable Throwable death;
  private final Executor executor;
  private final RunStats stats;
  private final Map<String, OutStream> streams = new HashMap<>();

  /** Spares most emits the lookup. */
  private final @Nullable OutStream defaultStream;

  Task(ExecutorLoop<T> loop, Class<T> type, TopologyContext context) {
    this.context = context;
    id = context.getThisTaskId();
    outbox = loop.outbox;
    executor = loop.executor;
    closeDiscarded = () -> loop.closeDiscarded(this);
    stats = loop.runtime.state().stats();
    isDebug = ObjectReader.getBoolean(loop.conf.get(Config.TOPOLOGY_DEBUG), false);
    for (Routes.Route route : loop.routes.all()) {
      streams.put(route.stream().id(), new OutStream(this, route, counts(route.stream())));
    }
    defaultStream = streams.get(Utils.DEFAULT_STREAM_ID);
    component =
        type.cast(
            instantiate(loop.worker.context().getRawTopology(), context.getThisComponentId()));
    for (String hook : ObjectReader.getStrings(loop.conf.get(Config.TOPOLOGY_AUTO_TASK_HOOKS))) {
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
    return !context.getHooks().isEmpty();
  }

  /** Logs a step of this task; for callers that have checked {@link #isDebug}. */
  void debug(String step, Object subject) {
    LOG.info("{}:{} {} {}", context.getThisComponentId(), id, step, subject);
  }

  /** Whether it has failed and is to be replaced. Its threads may live on, but are not heard. */
  boolean isDiscarded() {
    return death != null;
  }

  /** Returns the first cause that was given. {@code ifFirst} runs before another caller returns. */
  synchronized Throwable markDiscarded(Throwable cause, Runnable ifFirst) {
    Throwable first = death;
    if (first != null) {
      return first;
    }
    death = cause;
    ifFirst.run();
    return cause;
  }

  /** Returns true once. */
  boolean claimClose() {
    return !isClosed.getAndSet(true);
  }

  void reportError(Throwable error) {
    if (ShellExitGuard.isBeingReported()) {
      if (!executor.isStopping()) {
        failFromOutside(
            new IllegalStateException(
                "Its subprocess has died, hangs or broke the protocol", error));
      }
      throw ShellExitGuard.endOfThread();
    }
    LOG.error("Task {} of \"{}\" reported an error", id, context.getThisComponentId(), error);
    stats.report(context.getThisComponentId(), error);
  }

  private void failFromOutside(RuntimeException cause) {
    if (!executor.runtime().state().recreatesTasks()) {
      executor.fail(id, cause);
      return;
    }
    var unused =
        markDiscarded(
            cause,
            () -> {
              executor
                  .inbox()
                  .add(
                      new Message.Action(
                          () -> {
                            if (requireNonNull(executor.loop()).tasks.contains(this)) {
                              throw cause;
                            }
                          }));
              // The executor may be waiting for the subprocess: a bolt on a queue, a spout on a
              // pipe.
              executor.interrupt();
              closeDiscarded.run();
            });
  }

  private static Object instantiate(StormTopology topology, String id) {
    SpoutSpec spout = topology.get_spouts().get(id);
    ComponentObject spec =
        spout != null
            ? spout.get_spout_object()
            : requireNonNull(topology.get_bolts().get(id)).get_bolt_object();
    return switch (spec.getSetField()) {
      // A copy, because reading a Thrift field of bytes moves its buffer.
      case SERIALIZED_JAVA -> Utils.getSetComponentObject(spec.deepCopy());
      case JAVA_OBJECT -> Thrift.instantiateJavaObject(spec.get_java_object());
      case SHELL ->
          spout != null ? new ShellSpout(spec.get_shell()) : new ShellBolt(spec.get_shell());
    };
  }
}
