package dev.landfall.benchmarks.internal.workload;

import dev.landfall.benchmarks.internal.workload.SharedCounters.Cell;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The word count's own work, with no engine: two threads each split sentences and count the words.
 * Its argument is the file of the shared counters.
 */
public final class WordCountAlone {
  private static final int SENTENCES_PER_TURN = 1024;

  private final SharedCounters counters;
  private final AtomicLong next = new AtomicLong();

  private WordCountAlone(String file) {
    counters = new SharedCounters(file);
  }

  public static void main(String[] args) {
    new WordCountAlone(args[0]).run();
  }

  private void run() {
    CompletableFuture<Map<String, long[]>> other = CompletableFuture.supplyAsync(() -> count(1));
    Map<String, long[]> counts = count(0);
    other
        .join()
        .forEach((word, n) -> counts.computeIfAbsent(word, unused -> new long[1])[0] += n[0]);
    counts.forEach((word, n) -> counters.count(0, 0, Corpus.gain(word, 0, n[0])));
    counters.set(Cell.EMITTED, next.get());
    counters.set(Cell.ACKED, next.get());
    counters.set(Cell.HAS_STOPPED, 1);
  }

  private Map<String, long[]> count(int thread) {
    Map<String, long[]> counts = new HashMap<>();
    while (counters.get(Cell.PHASE) != SharedCounters.STOPPING) {
      long first = next.getAndAdd(SENTENCES_PER_TURN);
      for (long number = first; number < first + SENTENCES_PER_TURN; number++) {
        for (String word : Corpus.sentence(number).split(" ", -1)) {
          counts.computeIfAbsent(word, unused -> new long[1])[0]++;
          counters.count(thread, 1, 0);
        }
      }
    }
    return counts;
  }
}
