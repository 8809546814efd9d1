package dev.landfall.conformance.internal.samples;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/** The records that every {@link SampleGrouping} gets, from one sender and in order. */
public final class SampleRecords {
  public static final int COUNT = 240;

  /** An int, a string or null, a long, bytes and a double. */
  public static final List<String> FIELDS = List.of("n", "word", "number", "bytes", "ratio");

  private static final List<@Nullable String> WORDS =
      Arrays.asList("the", "seven", "a", "b", "", "polygenelubricants", null);

  private SampleRecords() {}

  /** Returns the values of one record. */
  public static List<Object> values(int n) {
    return new Values(
        n,
        WORDS.get(n % WORDS.size()),
        -100L * (n % 13),
        new byte[] {(byte) -(n % 5), 1},
        n % 2 == 0 ? 0.0 : -0.0);
  }

  /** Returns a key whose type varies with the record. */
  public static Object anyKey(int n) {
    return List.of(
            -7,
            -7L,
            (short) 7,
            1.5f,
            true,
            'c',
            BigInteger.TEN.pow(30),
            List.of(1, "x"),
            new int[] {-300, 4})
        .get(n % 9);
  }

  /** Returns the transaction id of a record's batch. */
  public static long batch(int n) {
    return 1L + n / 20;
  }

  /** Returns the task index that a record names. */
  public static int target(int n) {
    return n * n % SampleGrouping.TASKS;
  }

  /**
   * Picks no task, one, or two that may be the same, by the record's number and by what it has seen
   * before.
   */
  public static final class Scatter implements CustomStreamGrouping {
    private static final long serialVersionUID = 1L;

    private List<Integer> targets = List.of();
    private int calls;

    @Override
    public void prepare(
        WorkerTopologyContext context, GlobalStreamId stream, List<Integer> targets) {
      this.targets = targets;
    }

    @Override
    public List<Integer> chooseTasks(int sender, List<Object> values) {
      int n =
          values.get(0) instanceof TransactionAttempt batch
              ? batch.getTransactionId().intValue() + (Integer) values.get(1)
              : (Integer) values.get(0);
      return List.of(targets.get(n % targets.size()), targets.get(calls++ / 2 % targets.size()))
          .subList(0, n % 3);
    }
  }
}
