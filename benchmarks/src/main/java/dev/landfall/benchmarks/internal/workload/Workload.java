package dev.landfall.benchmarks.internal.workload;

/** What is measured. The driver has no Storm on its class path, so {@link Submit} builds each. */
public enum Workload {
  WORD_COUNT,
  UNACKED,
  TWO_WORKERS,
  RELAY,
  SLOW_TASK,
  TRIDENT_SMALL,
  TRIDENT_LARGE;

  /** Returns what the sinks count for that many sentences. */
  public long tuples(long sentences) {
    return countsWords() ? sentences * Corpus.WORDS_PER_SENTENCE : sentences;
  }

  public long checksum(long sentences) {
    return countsWords()
        ? Corpus.checksumOfWords(sentences)
        : Corpus.checksumOfSentences(sentences);
  }

  /** Whether the spout hears an ack for each sentence. */
  public boolean acksSentences() {
    return this != UNACKED && this != TRIDENT_SMALL && this != TRIDENT_LARGE;
  }

  private boolean countsWords() {
    return this != RELAY && this != SLOW_TASK;
  }
}
