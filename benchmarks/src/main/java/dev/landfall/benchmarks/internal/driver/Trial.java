package dev.landfall.benchmarks.internal.driver;

import dev.landfall.benchmarks.internal.platform.Heap;
import dev.landfall.benchmarks.internal.platform.Platform;
import dev.landfall.benchmarks.internal.platform.Site;
import dev.landfall.benchmarks.internal.workload.Board;
import dev.landfall.benchmarks.internal.workload.Board.Cell;
import dev.landfall.benchmarks.internal.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The figures of one workload on one system. */
record Trial(
    double perSecond,
    double cores,
    double p50Millis,
    double p99Millis,
    double secondsToFirstTuple,
    long liveBytes,
    Optional<String> miscount) {
  private static final int STALL_SECONDS = 10;
  private static final int DRAIN_SECONDS = 40;

  /** {@code sentencesPerSecond} is 0 for full speed. */
  record Setup(
      Workload workload,
      long sentencesPerSecond,
      Duration warmUp,
      Duration measured,
      boolean weighsHeap) {}

  static Trial run(Platform platform, Setup setup, Path folder)
      throws IOException, InterruptedException {
    Workload workload = setup.workload();
    try (Site site = new Site(folder)) {
      Path file = site.path("board");
      Board board = new Board(file.toString());
      long launch = System.nanoTime();
      platform.start(site, workload, file, setup.sentencesPerSecond());
      site.await("the first tuple", () -> board.counted() > 0);
      double toFirstTuple = secondsSince(launch);

      Thread.sleep(setup.warmUp().toMillis());
      board.set(Cell.PHASE, Board.MEASURING);
      Duration cpuBefore = site.cpuTime();
      long start = System.nanoTime();
      long before = board.counted();
      Thread.sleep(setup.measured().toMillis());
      double perSecond = (double) (board.counted() - before) / secondsSince(start);
      double cores =
          (double) site.cpuTime().minus(cpuBefore).toMillis() / 1000 / secondsSince(start);

      long liveBytes = 0;
      if (setup.weighsHeap()) {
        for (long pid : board.pids()) {
          liveBytes += Heap.liveBytes(pid);
        }
      }
      board.set(Cell.PHASE, Board.STOPPING);
      drain(board, workload);
      return new Trial(
          perSecond,
          cores,
          (double) board.get(Cell.P50_MICROS) / 1000,
          (double) board.get(Cell.P99_MICROS) / 1000,
          toFirstTuple,
          liveBytes,
          miscount(board, workload));
    }
  }

  /** Says what is wrong, unless each tuple was counted once, by the right task, and acked. */
  static Optional<String> miscount(Board board, Workload workload) {
    long sentences = board.get(Cell.EMITTED);
    return differs("count at the sinks", workload.tuples(sentences), board.counted())
        .or(() -> differs("checksum", workload.checksum(sentences), board.checksum()))
        .or(
            () ->
                differs(
                    "count of acks",
                    workload.acksSentences() ? sentences : 0,
                    board.get(Cell.ACKED)));
  }

  /** Waits until the spout has stopped and all adds up, unless that stalls or drags on. */
  private static void drain(Board board, Workload workload) throws InterruptedException {
    long lastMove = System.nanoTime();
    long start = lastMove;
    while (secondsSince(lastMove) < STALL_SECONDS
        && secondsSince(start) < DRAIN_SECONDS
        && (board.get(Cell.HAS_STOPPED) == 0 || miscount(board, workload).isPresent())) {
      long before = board.counted() + board.get(Cell.ACKED);
      Thread.sleep(200);
      if (board.counted() + board.get(Cell.ACKED) != before) {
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
