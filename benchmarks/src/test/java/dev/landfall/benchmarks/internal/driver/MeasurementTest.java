package dev.landfall.benchmarks.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.benchmarks.internal.workload.Corpus;
import dev.landfall.benchmarks.internal.workload.SharedCounters;
import dev.landfall.benchmarks.internal.workload.SharedCounters.Cell;
import dev.landfall.benchmarks.internal.workload.Workload;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntBiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MeasurementTest {
  /** More than one period of the corpus. */
  private static final int SENTENCES = 20_000;

  @TempDir Path folder;

  @Test
  void aRightCountPasses() {
    assertThat(Measurement.miscount(count(MeasurementTest::byWord), Workload.WORD_COUNT)).isEmpty();
  }

  @Test
  void oneSentenceAtTheWrongTasksShowsInTheChecksum() {
    SharedCounters counters =
        count((word, sentence) -> (word.length() + (sentence == 7 ? 1 : 0)) % 2);

    assertThat(Measurement.miscount(counters, Workload.WORD_COUNT).orElseThrow())
        .contains("checksum");
  }

  @Test
  void aLostSentenceShows() {
    SharedCounters counters = count(MeasurementTest::byWord);
    counters.add(Cell.EMITTED, 1);

    assertThat(Measurement.miscount(counters, Workload.WORD_COUNT))
        .hasValue("The count at the sinks is 200000, and should be 200010.");
  }

  @Test
  void aMissingAckShows() {
    SharedCounters counters = count(MeasurementTest::byWord);
    counters.add(Cell.ACKED, -1);

    assertThat(Measurement.miscount(counters, Workload.WORD_COUNT).orElseThrow()).contains("acks");
  }

  @Test
  void tunedStormMayKeepItsLastBatchesButNoMore() {
    SharedCounters counters = count(MeasurementTest::byWord);
    // Two batches of sentences, and the 400 sentences whose words fill four batches.
    counters.add(Cell.EMITTED, 2400);
    assertThat(Measurement.lacksOnlyLastBatches(counters, Workload.WORD_COUNT)).isTrue();

    counters.add(Cell.EMITTED, 1);
    assertThat(Measurement.lacksOnlyLastBatches(counters, Workload.WORD_COUNT)).isFalse();
  }

  @Test
  void aWrongChecksumIsNoLastBatch() {
    SharedCounters counters = count((word, sentence) -> sentence % 2);

    assertThat(Measurement.lacksOnlyLastBatches(counters, Workload.WORD_COUNT)).isFalse();
  }

  private static int byWord(String word, int sentence) {
    return word.length() % 2;
  }

  private SharedCounters count(ToIntBiFunction<String, Integer> taskOf) {
    SharedCounters counters = new SharedCounters(folder.resolve("board").toString());
    Map<String, Long> counts = new HashMap<>();
    for (int sentence = 0; sentence < SENTENCES; sentence++) {
      for (String word : Corpus.sentence(sentence).split(" ", -1)) {
        int task = taskOf.applyAsInt(word, sentence);
        long n = counts.merge(task + word, 1L, Long::sum);
        counters.count(task, 1, Corpus.gain(word, n - 1, n));
      }
    }
    counters.set(Cell.EMITTED, SENTENCES);
    counters.set(Cell.ACKED, SENTENCES);
    return counters;
  }
}
