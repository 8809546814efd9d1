package dev.landfall.benchmarks.internal.workload;

/** What is measured. The driver has no Storm on its class path, so {@link Submit} builds each. */
public enum Workload {
  WORD_COUNT,
  UNACKED,
  TWO_WORKERS,
  RELAY,
  KAFKA,
  SLOW_TASK,
  TRIDENT_SMALL,
  TRIDENT_LARGE,
  TASKS_50,
  TASKS_500,
  PENDING_100K,
  PENDING_1M,
  TUPLES_1MB,
  TUPLES_10MB,
  STATE,
  STATE_1M,
  STATE_10M;

  public int workers() {
    return this == TWO_WORKERS || this == TUPLES_1MB || this == TUPLES_10MB ? 2 : 1;
  }

  /** Returns how many sentences its input has. */
  public long maxSentences() {
    return this == KAFKA ? KafkaInput.RECORDS : Long.MAX_VALUE;
  }

  public boolean isTrident() {
    return this == TRIDENT_SMALL || this == TRIDENT_LARGE;
  }

  public boolean hasState() {
    return this == STATE || this == STATE_1M || this == STATE_10M;
  }

  /** Returns what the sinks count for that many sentences. */
  public long tuples(long sentences) {
    return countsWords() ? sentences * Corpus.WORDS_PER_SENTENCE : sentences;
  }

  public long checksum(long sentences) {
    return countsWords()
        ? Corpus.checksumOfWords(sentences)
        : Corpus.sumOverSentences(sentences, this == KAFKA ? String::length : String::hashCode);
  }

  /** Whether the spout gets an ack for each sentence. */
  public boolean acksSentences() {
    return this != UNACKED && !isTrident();
  }

  private boolean countsWords() {
    return switch (this) {
      case WORD_COUNT, UNACKED, TWO_WORKERS, TRIDENT_SMALL, TRIDENT_LARGE -> true;
      default -> false;
    };
  }
}
