package org.apache.storm;

import dev.landfall.internal.nimbus.Unsupported;
import dev.landfall.localcluster.internal.Completion;
import dev.landfall.localcluster.internal.TestTuples;
import dev.landfall.localcluster.internal.Tracking;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.CompletableSpout;
import org.apache.storm.testing.CompleteTopologyParam;
import org.apache.storm.testing.FixedTuple;
import org.apache.storm.testing.MkClusterParam;
import org.apache.storm.testing.MkTupleParam;
import org.apache.storm.testing.TestJob;
import org.apache.storm.testing.TrackedTopology;
import org.apache.storm.testing.TupleCaptureBolt;
import org.apache.storm.thrift.TException;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.NullMarked;

/** Storm's helpers for tests. */
@NullMarked
public class Testing {
  /** How long the helpers wait: the variable {@code STORM_TEST_TIMEOUT_MS}, or ten seconds. */
  public static final int TEST_TIMEOUT_MS =
      Integer.parseInt(System.getenv().getOrDefault("STORM_TEST_TIMEOUT_MS", "10000"));

  /** Something to wait on. */
  public interface Condition {
    /** Whether to go on waiting. */
    boolean exec();
  }

  /** A topology, with the bolt that records all its streams. */
  public static final class CapturedTopology<T> {
    public final T topology;
    public final TupleCaptureBolt capturer;

    /** Pairs the two. */
    public CapturedTopology(T topology, TupleCaptureBolt capturer) {
      this.topology = topology;
      this.capturer = capturer;
    }
  }

  /** Repeats {@code body} while the condition holds, for at most {@link #TEST_TIMEOUT_MS}. */
  public static void whileTimeout(Condition condition, Runnable body) {
    whileTimeout(TEST_TIMEOUT_MS, condition, body);
  }

  /**
   * Repeats {@code body} while the condition holds, and throws an AssertionError after that long.
   */
  public static void whileTimeout(long timeoutMs, Condition condition, Runnable body) {
    for (long start = System.nanoTime(); condition.exec(); body.run()) {
      if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) > timeoutMs) {
        throw new AssertionError(
            "Test timed out (" + timeoutMs + "ms). Set STORM_TEST_TIMEOUT_MS to wait longer.");
      }
    }
  }

  /** Whether all items pass. */
  public static <T> boolean isEvery(Collection<T> items, Predicate<T> test) {
    return items.stream().allMatch(test);
  }

  /** Runs {@code code} while {@link Time} is simulated. */
  public static void withSimulatedTime(Runnable code) {
    try (Time.SimulatedTime unused = new Time.SimulatedTime()) {
      code.run();
    }
  }

  /** Runs the job on a cluster of its own. */
  public static void withLocalCluster(TestJob job) {
    withLocalCluster(new MkClusterParam(), job);
  }

  /** Runs the job on a cluster of its own. */
  public static void withLocalCluster(MkClusterParam param, TestJob job) {
    run(builder(param), job);
  }

  /** Runs the job on a cluster with simulated time. */
  public static void withSimulatedTimeLocalCluster(TestJob job) {
    withSimulatedTimeLocalCluster(new MkClusterParam(), job);
  }

  /** Runs the job on a cluster with simulated time. */
  public static void withSimulatedTimeLocalCluster(MkClusterParam param, TestJob job) {
    run(builder(param).withSimulatedTime(), job);
  }

  /** Runs the job on a cluster with tracking and simulated time. */
  public static void withTrackedCluster(TestJob job) {
    withTrackedCluster(new MkClusterParam(), job);
  }

  /** Runs the job on a cluster with tracking and simulated time. */
  public static void withTrackedCluster(MkClusterParam param, TestJob job) {
    run(builder(param).withSimulatedTime().withTracked(), job);
  }

  /** Starts a cluster with the settings under {@code daemon-conf}. The caller closes it. */
  @SuppressWarnings("unchecked") // The map's shape is Storm's.
  public static ILocalCluster getLocalCluster(Map<String, Object> options) {
    if (options.get("inimbus") != null) {
      throw new Unsupported("inimbus", "Storm's scheduler does not run.");
    }
    try {
      return new LocalCluster.Builder()
          .withDaemonConf((Map<String, Object>) options.get("daemon-conf"))
          .withNimbusDaemon((Boolean) options.get("nimbus-daemon"))
          .build();
    } catch (Exception e) {
      throw new RuntimeException(e);
    }
  }

  /** Returns a copy of the topology with a bolt that records all its streams. */
  public static CapturedTopology<StormTopology> captureTopology(StormTopology topology) {
    TupleCaptureBolt capturer = new TupleCaptureBolt();
    return new CapturedTopology<>(Completion.withCapturer(topology, capturer), capturer);
  }

  /** Captures the topology, and tracks the result. */
  public static CapturedTopology<TrackedTopology> trackAndCaptureTopology(
      ILocalCluster cluster, StormTopology topology) {
    CapturedTopology<StormTopology> captured = captureTopology(topology);
    return new CapturedTopology<>(mkTrackedTopology(cluster, captured.topology), captured.capturer);
  }

  /** Runs a topology whose spouts are all {@link CompletableSpout}s to their end. */
  public static Map<String, List<FixedTuple>> completeTopology(
      ILocalCluster cluster, StormTopology topology) throws InterruptedException, TException {
    return completeTopology(cluster, topology, new CompleteTopologyParam());
  }

  /**
   * Runs the topology until its spouts, real or mocked, are exhausted, and returns what each
   * component emitted.
   */
  public static Map<String, List<FixedTuple>> completeTopology(
      ILocalCluster cluster, StormTopology topology, CompleteTopologyParam param)
      throws InterruptedException, TException {
    return Completion.run(cluster, topology, param);
  }

  /** Moves simulated time on by ten seconds, and does nothing in real time. */
  public static void simulateWait(ILocalCluster cluster) throws InterruptedException {
    if (Time.isSimulating()) {
      cluster.advanceClusterTime(10);
    }
  }

  /** Moves simulated time on, second by second. */
  public static void advanceClusterTime(ILocalCluster cluster, Integer secs)
      throws InterruptedException {
    cluster.advanceClusterTime(secs);
  }

  /** Moves simulated time on in steps. */
  public static void advanceClusterTime(ILocalCluster cluster, Integer secs, Integer step)
      throws InterruptedException {
    cluster.advanceClusterTime(secs, step);
  }

  /** Returns the values that a component emitted on its default stream. */
  public static List<List<Object>> readTuples(
      Map<String, List<FixedTuple>> results, String component) {
    return readTuples(results, component, Utils.DEFAULT_STREAM_ID);
  }

  /** Returns the values that a component emitted on a stream. */
  public static List<List<Object>> readTuples(
      Map<String, List<FixedTuple>> results, String component, String stream) {
    return results.getOrDefault(component, List.of()).stream()
        .filter(tuple -> tuple.stream.equals(stream))
        .map(tuple -> tuple.values)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Wraps the topology for {@link #trackedWait(TrackedTopology)}. */
  public static TrackedTopology mkTrackedTopology(ILocalCluster cluster, StormTopology topology) {
    return new TrackedTopology(topology, cluster);
  }

  /** Returns {@code spout-emitted} of the tracked cluster with that id. */
  public static int globalAmt(String id, String key) {
    return Tracking.of(id).amount(key);
  }

  /** See {@link TrackedTopology#trackedWait(int, int)}. */
  public static void trackedWait(TrackedTopology tracked) {
    tracked.trackedWait();
  }

  /** See {@link TrackedTopology#trackedWait(int, int)}. */
  public static void trackedWait(TrackedTopology tracked, Integer emits) {
    tracked.trackedWait(emits);
  }

  /** See {@link TrackedTopology#trackedWait(int, int)}. */
  public static void trackedWait(TrackedTopology tracked, Integer emits, Integer timeoutMs) {
    tracked.trackedWait(emits, timeoutMs);
  }

  /** See {@link TrackedTopology#trackedWait(int, int)}. */
  public static void trackedWait(CapturedTopology<TrackedTopology> tracked) {
    tracked.topology.trackedWait();
  }

  /** See {@link TrackedTopology#trackedWait(int, int)}. */
  public static void trackedWait(CapturedTopology<TrackedTopology> tracked, Integer emits) {
    tracked.topology.trackedWait(emits);
  }

  /** See {@link TrackedTopology#trackedWait(int, int)}. */
  public static void trackedWait(
      CapturedTopology<TrackedTopology> tracked, Integer emits, Integer timeoutMs) {
    tracked.topology.trackedWait(emits, timeoutMs);
  }

  /** Returns how often each item occurs. */
  public static <T> Map<T, Integer> multiset(Collection<T> items) {
    Map<T, Integer> counts = new HashMap<>();
    items.forEach(item -> counts.merge(item, 1, Integer::sum));
    return counts;
  }

  /** Whether both have the same items as often, in any order. */
  public static <T> boolean multiseteq(Collection<T> first, Collection<T> second) {
    return multiset(first).equals(multiset(second));
  }

  /** Returns a tuple from task 1 of {@code component}, with fields {@code field1} and so on. */
  public static Tuple testTuple(List<Object> values) {
    return testTuple(values, new MkTupleParam());
  }

  /** Returns a tuple with the given source and fields. */
  public static Tuple testTuple(List<Object> values, MkTupleParam param) {
    return TestTuples.of(values, param);
  }

  private static LocalCluster.Builder builder(MkClusterParam param) {
    LocalCluster.Builder builder =
        new LocalCluster.Builder()
            .withDaemonConf(param.getDaemonConf())
            .withNimbusDaemon(param.isNimbusDaemon());
    Optional.ofNullable(param.getSupervisors()).ifPresent(builder::withSupervisors);
    Optional.ofNullable(param.getPortsPerSupervisor()).ifPresent(builder::withPortsPerSupervisor);
    return builder;
  }

  private static void run(LocalCluster.Builder builder, TestJob job) {
    try (LocalCluster cluster = builder.build()) {
      job.run(cluster);
    } catch (Exception e) {
      throw new RuntimeException(e);
    }
  }
}
