package dev.landfall.internal.metrics;

import com.codahale.metrics.Gauge;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.shade.com.google.common.util.concurrent.ThreadFactoryBuilder;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.storm.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the user's gauges for an engine's metric system. A gauge is any code, and Kafka's ask the
 * broker. So one that has taken time is read only at Storm's own interval, and none holds up the
 * caller or another gauge. Thread safe.
 */
final class GaugeReader {
  private static final Logger LOG = LoggerFactory.getLogger(GaugeReader.class);

  /** No request is answered as quickly. */
  private static final Duration CHEAP = Duration.ofNanos(200_000);

  /** After this long the caller goes on, and takes the value at a later call. */
  private static final Duration PATIENCE = Duration.ofMillis(200);

  private static final ExecutorService THREADS =
      newPool("landfall-gauge-%d", 0, Integer.MAX_VALUE, new SynchronousQueue<>());

  /**
   * For the gauges that are known to be slow, of which Kafka's spout has several for each
   * partition.
   */
  private static final ExecutorService FEW_THREADS =
      newPool("landfall-slow-gauge-%d", 4, 4, new LinkedBlockingQueue<>());

  private record Name(int task, String name) {}

  private final Duration interval;
  private final Map<Name, Reading> readings = new HashMap<>();

  GaugeReader(Duration interval) {
    this.interval = interval;
  }

  /** Returns the latest value of each of a task's gauges that has given one. */
  synchronized Map<String, Number> read(StormMetricRegistry registry, int task) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Map<String, Number> values = new HashMap<>();
    Map<String, Reading> present = new HashMap<>();
    registry
        .getTaskGauges(task)
        .forEach(
            (name, gauge) -> {
              if (!Utils.isSystemId(name)) {
                Reading reading =
                    readings.computeIfAbsent(new Name(task, name), unused -> new Reading());
                present.put(name, reading);
                reading.renewIfDue(gauge, deadline);
              }
            });
    readings.keySet().removeIf(key -> key.task() == task && !present.containsKey(key.name()));
    present.forEach((name, reading) -> reading.value.ifPresent(value -> values.put(name, value)));
    return values;
  }

  /**
   * Its threads join the JVM's top group. In an executor's group they would pass for threads that a
   * task has left.
   */
  private static ExecutorService newPool(
      String nameFormat, int coreSize, int maxSize, BlockingQueue<Runnable> queue) {
    ThreadGroup top =
        Stream.iterate(
                Thread.currentThread().getThreadGroup(), Objects::nonNull, ThreadGroup::getParent)
            .reduce((inner, outer) -> outer)
            .orElseThrow();
    var pool =
        new ThreadPoolExecutor(
            coreSize,
            maxSize,
            10,
            TimeUnit.SECONDS,
            queue,
            new ThreadFactoryBuilder()
                .setThreadFactory(work -> new Thread(top, work))
                .setDaemon(true)
                .setNameFormat(nameFormat)
                .build());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  private final class Reading {
    volatile Optional<Number> value = Optional.empty();
    private volatile boolean isSlow;
    private volatile long dueNanos = System.nanoTime();
    private Future<?> latest = CompletableFuture.completedFuture(null);

    void renewIfDue(Gauge<?> gauge, long deadline) {
      if (latest.isDone() && System.nanoTime() - dueNanos >= 0) {
        latest = (isSlow ? FEW_THREADS : THREADS).submit(() -> renew(gauge));
        try {
          Uninterruptibles.getUninterruptibly(
              latest, deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException e) {
          LOG.debug("A gauge has thrown, or is slow", e);
        }
      }
    }

    private void renew(Gauge<?> gauge) {
      long start = System.nanoTime();
      Optional<Number> read = Optional.empty();
      try {
        read = V2DataPoints.read(gauge, GaugeReader.class);
      } finally {
        value = read;
        isSlow = System.nanoTime() - start >= CHEAP.toNanos();
        dueNanos = isSlow ? start + interval.toNanos() : start;
      }
    }
  }
}
