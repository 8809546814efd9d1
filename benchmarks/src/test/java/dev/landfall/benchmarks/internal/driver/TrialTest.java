package dev.landfall.benchmarks.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.benchmarks.internal.workload.Board;
import dev.landfall.benchmarks.internal.workload.Board.Cell;
import dev.landfall.benchmarks.internal.workload.Corpus;
import dev.landfall.benchmarks.internal.workload.Workload;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntBiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrialTest {
  /** More than one period of the corpus. */
  private static final int SENTENCES = 20_000;

  @TempDir Path folder;

  @Test
  void aRightCountPasses() {
    assertThat(Trial.miscount(count(TrialTest::byWord), Workload.WORD_COUNT)).isEmpty();
  }

  @Test
  void oneSentenceAtTheWrongTasksShowsInTheChecksum() {
    Board board = count((word, sentence) -> (word.length() + (sentence == 7 ? 1 : 0)) % 2);

    assertThat(Trial.miscount(board, Workload.WORD_COUNT).orElseThrow()).contains("checksum");
  }

  @Test
  void aLostSentenceShows() {
    Board board = count(TrialTest::byWord);
    board.add(Cell.EMITTED, 1);

    assertThat(Trial.miscount(board, Workload.WORD_COUNT))
        .hasValue("The count at the sinks is 200000, and should be 200010.");
  }

  @Test
  void aMissingAckShows() {
    Board board = count(TrialTest::byWord);
    board.add(Cell.ACKED, -1);

    assertThat(Trial.miscount(board, Workload.WORD_COUNT).orElseThrow()).contains("acks");
  }

  private static int byWord(String word, int sentence) {
    return word.length() % 2;
  }

  private Board count(ToIntBiFunction<String, Integer> taskOf) {
    Board board = new Board(folder.resolve("board").toString());
    Map<String, Long> counts = new HashMap<>();
    for (int sentence = 0; sentence < SENTENCES; sentence++) {
      for (String word : Corpus.sentence(sentence).split(" ", -1)) {
        int task = taskOf.applyAsInt(word, sentence);
        long n = counts.merge(task + word, 1L, Long::sum);
        board.count(task, 1, Corpus.gain(word, n - 1, n));
      }
    }
    board.set(Cell.EMITTED, SENTENCES);
    board.set(Cell.ACKED, SENTENCES);
    return board;
  }
}
