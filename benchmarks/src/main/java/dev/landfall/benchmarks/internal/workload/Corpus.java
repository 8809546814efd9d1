package dev.landfall.benchmarks.internal.workload;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** An endless, fixed series of ten-word sentences over 10,000 skewed words. */
public final class Corpus {
  public static final int WORDS_PER_SENTENCE = 10;

  private static final int WORDS = 10_000;
  private static final int PERIOD = 1 << 14;
  private static final String[] SENTENCES = generate();

  private Corpus() {}

  public static String sentence(long number) {
    return SENTENCES[(int) (number % PERIOD)];
  }

  /**
   * Returns a word's part in the checksum once it has been counted {@code n} times. It is not
   * linear in {@code n}, so it shows a word that was counted by two tasks.
   */
  private static long weight(String word, long n) {
    return word.hashCode() * n * n;
  }

  /** Returns what the checksum gains when a word's count goes from one number to another. */
  public static long gain(String word, long from, long to) {
    return weight(word, to) - weight(word, from);
  }

  /** Returns the checksum of a right word count over the first {@code sentences}. */
  static long checksumOfWords(long sentences) {
    Map<String, Long> counts = new HashMap<>();
    for (int i = 0; i < PERIOD; i++) {
      for (String word : SENTENCES[i].split(" ", -1)) {
        counts.merge(word, times(i, sentences), Long::sum);
      }
    }
    return counts.entrySet().stream()
        .mapToLong(each -> weight(each.getKey(), each.getValue()))
        .sum();
  }

  /** Returns the sum of a figure of each of the first {@code sentences}. */
  static long sumOverSentences(long sentences, ToIntFunction<String> figure) {
    long sum = 0;
    for (int i = 0; i < PERIOD; i++) {
      sum += figure.applyAsInt(SENTENCES[i]) * times(i, sentences);
    }
    return sum;
  }

  private static long times(int index, long sentences) {
    return (sentences + PERIOD - 1 - index) / PERIOD;
  }

  private static String[] generate() {
    Random random = new Random(1);
    return Stream.generate(
            () ->
                random
                    .doubles(WORDS_PER_SENTENCE)
                    .mapToObj(x -> "word" + (int) Math.pow(WORDS, x))
                    .collect(joining(" ")))
        .limit(PERIOD)
        .toArray(String[]::new);
  }
}
