package dev.landfall.internal.transport;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The source task, stream index and number of anchors of each tuple of a batch. Neighbours mostly
 * agree in all three, so it keeps one entry for each run of them.
 */
final class Headers {
  private static final int SOURCE = 0;
  private static final int STREAM = 1;
  private static final int ANCHORS = 2;
  private static final int LENGTH = 3;
  private static final int INTS = 4;

  private int[] runs = new int[INTS];

  /** Where the last run begins in {@link #runs}. */
  private int last = -INTS;

  void add(int source, int stream, int anchors) {
    if (last < 0
        || runs[last + SOURCE] != source
        || runs[last + STREAM] != stream
        || runs[last + ANCHORS] != anchors) {
      last += INTS;
      if (last == runs.length) {
        runs = Arrays.copyOf(runs, 2 * runs.length);
      }
      runs[last + SOURCE] = source;
      runs[last + STREAM] = stream;
      runs[last + ANCHORS] = anchors;
    }
    runs[last + LENGTH]++;
  }

  int encodedLength() {
    return Integer.BYTES * (1 + last + INTS);
  }

  void writeTo(ByteBuffer out) {
    out.putInt(last + INTS);
    for (int i = 0; i < last + INTS; i++) {
      out.putInt(runs[i]);
    }
  }

  static Headers readFrom(ByteBuffer in) {
    Headers headers = new Headers();
    headers.runs = new int[in.getInt()];
    Arrays.setAll(headers.runs, i -> in.getInt());
    headers.last = headers.runs.length - INTS;
    return headers;
  }

  Cursor cursor() {
    return new Cursor();
  }

  /** Starts before the first tuple. */
  final class Cursor {
    int source;
    int stream;
    int anchors;
    private int run = -INTS;
    private int left;

    void next() {
      if (left == 0) {
        run += INTS;
        source = runs[run + SOURCE];
        stream = runs[run + STREAM];
        anchors = runs[run + ANCHORS];
        left = runs[run + LENGTH];
      }
      left--;
    }
  }
}
