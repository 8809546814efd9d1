package dev.landfall.internal.metrics;

import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.StreamSpec;
import dev.landfall.internal.secrets.Redaction;
import dev.landfall.internal.worker.WorkerAddress;
import java.io.PrintWriter;
import java.io.Serializable;
import java.io.StringWriter;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The counts and reported errors of all tasks of a run. They outlive the tasks. Thread safe. */
public final class RunStats {
  /** How often to call {@link #moveWindows}. */
  public static final Duration WINDOW_STEP = History.PERIOD;

  private static final int ERRORS_KEPT = 10;

  /**
   * Of a longer trace only the two ends are kept, as a snapshot must fit in an engine's message.
   */
  private static final int TRACE_END_CHARS = 8000;

  /** A row is a stream's index, and then its counts within each window. */
  private static final int ROW_LENGTH = 1 + Window.values().length * Counts.LENGTH;

  private static final long[] NO_ROWS = {};

  /**
   * The counts of some tasks, by task, and the errors and incidents that their JVM has seen. Each
   * heartbeat carries one, so the counts are rows of numbers, which cost little to serialize.
   */
  public record Snapshot(
      Map<Integer, long[]> counts, Map<String, List<ErrorInfo>> errors, Incidents incidents)
      implements Serializable {}

  private final Plan plan;
  private final Map<Integer, long[]> elsewhere = new ConcurrentHashMap<>();
  private final Map<Integer, Map<Integer, History>> counts = new ConcurrentHashMap<>();
  private final Map<Integer, Integer> firstCounted = new ConcurrentHashMap<>();
  private final AtomicLong periods = new AtomicLong();
  private final Map<String, List<ErrorInfo>> errors = new ConcurrentHashMap<>();

  private final Map<String, Long> errorCounts = new ConcurrentHashMap<>();
  private final Map<String, Long> recreations = new ConcurrentHashMap<>();
  private volatile @Nullable WorkerAddress location;

  public RunStats(Plan plan) {
    this.plan = plan;
  }

  public Counts of(int task, StreamSpec stream) {
    firstCounted.putIfAbsent(task, Time.currentTimeSecs());
    return ofTask(task).computeIfAbsent(stream.index(), unused -> new History()).counts;
  }

  public void moveWindows() {
    long period = periods.incrementAndGet();
    counts.values().forEach(streams -> streams.values().forEach(history -> history.step(period)));
  }

  /** Returns the sums over {@code tasks}, for each stream that one of them has used. */
  public Map<GlobalStreamId, Counts> byStream(List<Integer> tasks, Window window) {
    Map<GlobalStreamId, Counts> sums = new HashMap<>();
    for (int task : tasks) {
      long[] rows = elsewhere.getOrDefault(task, NO_ROWS);
      for (int row = 0; row < rows.length; row += ROW_LENGTH) {
        sums.computeIfAbsent(plan.streams().get((int) rows[row]).globalId(), unused -> new Counts())
            .add(Counts.readFrom(LongBuffer.wrap(rows).position(row + offsetOf(window))));
      }
      ofTask(task)
          .forEach(
              (stream, each) ->
                  sums.computeIfAbsent(
                          plan.streams().get(stream).globalId(), unused -> new Counts())
                      .add(each.within(window)));
    }
    return sums;
  }

  /** Returns the sum over {@code tasks}, without Storm's own streams such as the metrics. */
  public Counts total(List<Integer> tasks) {
    return total(tasks, Window.ALL_TIME, stream -> !Utils.isSystemId(stream.get_streamId()));
  }

  public Counts total(List<Integer> tasks, Window window, Predicate<GlobalStreamId> streams) {
    Counts total = new Counts();
    byStream(tasks, window)
        .forEach(
            (stream, each) -> {
              if (streams.test(stream)) {
                total.add(each);
              }
            });
    return total;
  }

  /** The share of the last ten minutes that one executor's tasks have spent in {@code execute}. */
  public double capacity(List<Integer> tasks, int uptimeSeconds) {
    Counts recent = total(tasks, Window.TEN_MINUTES, any -> true);
    long millis = Math.min(Window.TEN_MINUTES.seconds(), Math.max(1, uptimeSeconds)) * 1000L;
    return recent.received * recent.executeLatency().millis() / millis;
  }

  /** How long this JVM has had counts of the task, through restarts of the job. */
  public int secondsCounted(int task) {
    return Time.deltaSecs(firstCounted.getOrDefault(task, Time.currentTimeSecs()));
  }

  public Snapshot snapshot(List<Integer> tasks) {
    Map<Integer, long[]> byTask = new HashMap<>();
    for (int task : tasks) {
      long[] absorbed = elsewhere.getOrDefault(task, NO_ROWS);
      Map<Integer, History> own = Map.copyOf(ofTask(task));
      long[] rows = Arrays.copyOf(absorbed, absorbed.length + own.size() * ROW_LENGTH);
      LongBuffer out = LongBuffer.wrap(rows).position(absorbed.length);
      own.forEach(
          (stream, history) -> {
            out.put(stream);
            for (Window window : Window.values()) {
              history.within(window).writeTo(out);
            }
          });
      byTask.put(task, rows);
    }
    return new Snapshot(
        byTask,
        Map.copyOf(errors),
        new Incidents(Map.copyOf(errorCounts), Map.copyOf(recreations)));
  }

  /** Takes the latest counts and errors of tasks that run in another JVM. */
  public void absorb(Snapshot snapshot) {
    elsewhere.putAll(snapshot.counts());
    snapshot.errors().forEach(this::addErrors);
  }

  public void report(String component, Throwable error) {
    StringWriter trace = new StringWriter();
    error.printStackTrace(new PrintWriter(trace));
    report(component, trace.toString());
  }

  /** Keeps only both ends of a long text, since each heartbeat carries the errors. */
  public void report(String component, String error) {
    StringBuilder text = new StringBuilder(Redaction.apply(error));
    if (text.length() > 2 * TRACE_END_CHARS) {
      text.replace(TRACE_END_CHARS, text.length() - TRACE_END_CHARS, " [...] ");
    }
    ErrorInfo info = new ErrorInfo(text.toString(), Time.currentTimeSecs());
    WorkerAddress worker = location;
    if (worker != null) {
      info.set_host(worker.host());
      info.set_port(worker.port());
    }
    errorCounts.merge(component, 1L, Long::sum);
    addErrors(component, List.of(info));
  }

  /** Says that this JVM is one worker, so that its errors can name it. */
  public void locate(WorkerAddress worker) {
    location = worker;
  }

  public void countRecreation(String component) {
    recreations.merge(component, 1L, Long::sum);
  }

  /** Returns the latest errors of a component, newest first. */
  public List<ErrorInfo> errors(String component) {
    return errors.getOrDefault(component, List.of());
  }

  private void addErrors(String component, List<ErrorInfo> added) {
    errors.merge(
        component,
        added,
        (older, newer) ->
            Stream.concat(newer.stream(), older.stream().filter(each -> !newer.contains(each)))
                .sorted(Comparator.comparingInt(ErrorInfo::get_error_time_secs).reversed())
                .limit(ERRORS_KEPT)
                .toList());
  }

  private Map<Integer, History> ofTask(int task) {
    return counts.computeIfAbsent(task, unused -> new ConcurrentHashMap<>());
  }

  @SuppressWarnings("EnumOrdinal") // Both ends of a run have the same classes.
  private static int offsetOf(Window window) {
    return 1 + window.ordinal() * Counts.LENGTH;
  }
}
