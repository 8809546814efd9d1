package dev.landfall.internal.stats;

import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.StreamSpec;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;

/** The counts and reported errors of all tasks of a run. They outlive the tasks. Thread safe. */
public final class RunStats {
  private static final int ERRORS_KEPT = 10;

  private final Plan plan;
  private final Map<Integer, Map<Integer, Counts>> counts = new ConcurrentHashMap<>();
  private final Map<String, List<ErrorInfo>> errors = new ConcurrentHashMap<>();

  public RunStats(Plan plan) {
    this.plan = plan;
  }

  public Counts of(int task, StreamSpec stream) {
    return ofTask(task).computeIfAbsent(stream.index(), unused -> new Counts());
  }

  /** Returns the sums over {@code tasks}, for each stream that one of them has used. */
  public Map<GlobalStreamId, Counts> byStream(List<Integer> tasks) {
    Map<GlobalStreamId, Counts> sums = new HashMap<>();
    for (int task : tasks) {
      ofTask(task)
          .forEach(
              (stream, each) ->
                  sums.computeIfAbsent(
                          plan.streams().get(stream).globalId(), unused -> new Counts())
                      .add(each));
    }
    return sums;
  }

  /** Returns the sum over {@code tasks}, without Storm's own streams such as the metrics. */
  public Counts total(List<Integer> tasks) {
    Counts total = new Counts();
    byStream(tasks)
        .forEach(
            (stream, each) -> {
              if (!Utils.isSystemId(stream.get_streamId())) {
                total.add(each);
              }
            });
    return total;
  }

  public void report(String component, Throwable error) {
    StringWriter trace = new StringWriter();
    error.printStackTrace(new PrintWriter(trace));
    List<ErrorInfo> added = List.of(new ErrorInfo(trace.toString(), Time.currentTimeSecs()));
    errors.merge(
        component,
        added,
        (older, newer) ->
            Stream.concat(newer.stream(), older.stream()).limit(ERRORS_KEPT).toList());
  }

  /** Returns the latest errors of a component, newest first. */
  public List<ErrorInfo> errors(String component) {
    return errors.getOrDefault(component, List.of());
  }

  private Map<Integer, Counts> ofTask(int task) {
    return counts.computeIfAbsent(task, unused -> new ConcurrentHashMap<>());
  }
}
