package dev.landfall.internal.transport;

import java.util.ArrayList;
import java.util.List;
import org.apache.storm.tuple.Values;

/**
 * Brings values that another thread has made into this core's cache. A bolt would wait for each
 * tuple's in turn, whereas a tight loop lets the processor fetch many at once.
 */
final class Prefetch {
  /** Few enough that they stay in the cache until they are executed. */
  static final int TUPLES = 128;

  /** Of a wide tuple, a bolt may well read only a few. */
  private static final int VALUES_PER_TUPLE = 4;

  private Prefetch() {}

  /**
   * Reads ahead from {@code start}, and runs none of the user's code. The caller stores the result,
   * or the compiler would drop the reads.
   */
  static int from(List<List<Object>> tuples, int start) {
    int sum = 0;
    for (int i = start, end = Math.min(tuples.size(), start + TUPLES); i < end; i++) {
      List<Object> values = tuples.get(i);
      if (values != null
          && (values.getClass() == Values.class || values.getClass() == ArrayList.class)) {
        sum += read(values);
      }
    }
    return sum;
  }

  private static int read(List<Object> values) {
    int sum = 0;
    try {
      for (int i = Math.min(values.size(), VALUES_PER_TUPLE) - 1; i >= 0; i--) {
        sum += values.get(i) instanceof String text ? text.length() : 1;
      }
    } catch (IndexOutOfBoundsException reusedBySender) {
      return 0; // The bolt may never look at it.
    }
    return sum;
  }
}
