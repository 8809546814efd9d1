package dev.landfall.conformance.internal.samples;

import dev.landfall.conformance.internal.probe.TraceWriter;
import dev.landfall.conformance.internal.trace.Trace;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** A grouping and its arguments, which each native program states in its own engine's API. */
public enum SampleGrouping {
  SHUFFLE,
  NONE,
  LOCAL_OR_SHUFFLE,
  BY_WORD,
  BY_NUMBER_AND_WORD,
  BY_BYTES_AND_RATIO,
  BY_ANY_KEY,
  ALL,
  GLOBAL,
  DIRECT,
  PARTIAL_KEY,
  CUSTOM,
  PARTITION_BY,
  BROADCAST,
  BATCH_GLOBAL,
  PARTITION;

  public static final int TASKS = 5;

  /**
   * The kind of event that {@link #recordArrival} records. Its details are the task's index and the
   * record's number.
   */
  public static final String ARRIVAL = "arrival";

  /** Records that the task with that index got record {@code n}. */
  public void recordArrival(String directory, int index, int n) {
    new TraceWriter(Path.of(directory), name(), index).record(ARRIVAL, List.of(index, n));
  }

  /** Returns the numbers that each task got, ascending, since Beam has no order. */
  public List<List<Integer>> received(Trace trace) {
    return IntStream.range(0, TASKS)
        .mapToObj(
            index ->
                trace.of(name()).kind(ARRIVAL).events().stream()
                    .filter(event -> event.task() == index)
                    .map(event -> Integer.valueOf(event.detail(1)))
                    .sorted()
                    .toList())
        .toList();
  }
}
