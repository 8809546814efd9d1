package dev.landfall.benchmarks.internal.driver;

import dev.landfall.benchmarks.internal.platform.Heap;
import dev.landfall.benchmarks.internal.platform.Platform;
import dev.landfall.benchmarks.internal.platform.RunProcesses;
import dev.landfall.benchmarks.internal.workload.SharedCounters;
import dev.landfall.benchmarks.internal.workload.SharedCounters.Cell;
import dev.landfall.benchmarks.internal.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/** The figures of one workload on one system. */
record Measurement(
    double perSecond,
    double cores,
    double p50Millis,
    double p99Millis,
    double secondsToFirstTuple,
    long liveBytes,
    Optional<String> miscount) {
  private static final int STALL_SECONDS = 10;
  private static final int TUNED_STALL_SECONDS = 4;
  private static final int DRAIN_SECONDS = 40;

  /** The word count's spout has a batch for each splitter, and each of those for each counter. */
  private static final int SPOUT_BATCHES = 2;

  private static final int BOLT_BATCHES = 4;

  /** Just under its twelve pairs of sender and receiver, with the acker's. */
  private static final int ALL_BATCHES = 10;

  /** {@code sentencesPerSecond} is 0 for full speed. */
  record Setup(
      Workload workload,
      long sentencesPerSecond,
      Duration warmUp,
      Duration measured,
      boolean weighsHeap) {}

  static Measurement run(Platform platform, Setup setup, Path folder, Optional<Path> baseline)
      throws IOException, InterruptedException {
    Workload workload = setup.workload();
    try (RunProcesses run = new RunProcesses(folder, baseline)) {
      Path file = run.path("counters");
      SharedCounters counters = new SharedCounters(file.toString());
      long launch = System.nanoTime();
      platform.start(run, workload, file, setup.sentencesPerSecond());
      run.await("the first tuple", () -> counters.counted() > 0);
      double toFirstTuple = secondsSince(launch);

      Thread.sleep(setup.warmUp().toMillis());
      // Listing the processes takes a core, so it happens while no latency is recorded.
      Duration cpuBefore = run.cpuTime();
      counters.set(Cell.PHASE, SharedCounters.MEASURING);
      long start = System.nanoTime();
      long before = counters.counted();
      Thread.sleep(setup.measured().toMillis());
      double perSecond = (double) (counters.counted() - before) / secondsSince(start);
      counters.set(Cell.PHASE, SharedCounters.MEASURED);
      double cores =
          (double) run.cpuTime().minus(cpuBefore).toMillis() / 1000 / secondsSince(start);

      if (counters.get(Cell.EMITTED) >= workload.maxSentences()) {
        throw new IllegalStateException("The input has run out. Shorten --warm-up or --measure.");
      }
      long liveBytes = 0;
      if (setup.weighsHeap()) {
        Set<Long> jvms = new HashSet<>(run.taskManagersAndWorkers());
        LongStream.of(counters.pids()).forEach(jvms::add);
        for (long pid : jvms) {
          liveBytes += Heap.liveBytes(pid);
        }
      }
      counters.set(Cell.PHASE, SharedCounters.STOPPING);
      drain(counters, workload, platform.isTunedStorm() ? TUNED_STALL_SECONDS : STALL_SECONDS);
      return new Measurement(
          perSecond,
          cores,
          (double) counters.get(Cell.P50_MICROS) / 1000,
          (double) counters.get(Cell.P99_MICROS) / 1000,
          toFirstTuple,
          liveBytes,
          miscount(counters, workload)
              .filter(
                  unused ->
                      !(platform.isTunedStorm() && lacksOnlyLastBatches(counters, workload))));
    }
  }

  /** Says what is wrong, unless each tuple was counted once, by the right task, and acked. */
  static Optional<String> miscount(SharedCounters counters, Workload workload) {
    long sentences = counters.get(Cell.EMITTED);
    return differs("count at the sinks", workload.tuples(sentences), counters.counted())
        .or(() -> differs("checksum", workload.checksum(sentences), counters.checksum()))
        .or(
            () ->
                differs(
                    "count of acks",
                    workload.acksSentences() ? sentences : 0,
                    counters.get(Cell.ACKED)));
  }

  /**
   * Whether no more is missing than tuned Storm keeps once the spout stops. Its flush sends only as
   * much of a batch as the receiver's queue takes, and the rest waits for the next emit.
   */
  static boolean lacksOnlyLastBatches(SharedCounters counters, Workload workload) {
    long sentences = counters.get(Cell.EMITTED);
    long tuples = workload.tuples(sentences) - counters.counted();
    long acks = workload.acksSentences() ? sentences - counters.get(Cell.ACKED) : 0;
    return tuples >= 0
        && tuples <= (workload.tuples(SPOUT_BATCHES) + BOLT_BATCHES) * Platform.TUNED_BATCH_SIZE
        && acks >= 0
        && acks <= (long) ALL_BATCHES * Platform.TUNED_BATCH_SIZE
        && (tuples > 0 || counters.checksum() == workload.checksum(sentences));
  }

  /** Waits until the spout has stopped and all adds up, unless that stalls or drags on. */
  private static void drain(SharedCounters counters, Workload workload, int stallSeconds)
      throws InterruptedException {
    long lastMove = System.nanoTime();
    long start = lastMove;
    while (secondsSince(lastMove) < stallSeconds
        && secondsSince(start) < DRAIN_SECONDS
        && (counters.get(Cell.HAS_STOPPED) == 0 || miscount(counters, workload).isPresent())) {
      long before = counters.counted() + counters.get(Cell.ACKED);
      Thread.sleep(200);
      if (counters.counted() + counters.get(Cell.ACKED) != before) {
        lastMove = System.nanoTime();
      }
    }
  }

  private static Optional<String> differs(String what, long expected, long found) {
    return found == expected
        ? Optional.empty()
        : Optional.of("The %s is %d, and should be %d.".formatted(what, found, expected));
  }

  private static double secondsSince(long nanos) {
    return (double) (System.nanoTime() - nanos) / 1e9;
  }
}
