package dev.landfall.flink.internal.flinkapi;

import static java.util.stream.Collectors.toSet;

import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.plugable.SerializationDelegate;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.partitioner.ForwardPartitioner;
import org.apache.flink.streaming.runtime.partitioner.GlobalPartitioner;
import org.apache.flink.streaming.runtime.partitioner.KeyGroupStreamPartitioner;
import org.apache.flink.streaming.runtime.partitioner.RebalancePartitioner;
import org.apache.flink.streaming.runtime.partitioner.RescalePartitioner;
import org.apache.flink.streaming.runtime.partitioner.ShufflePartitioner;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Every use of Flink's internal API in a job, so that a new Flink breaks little else. Only {@code
 * OperatorFactory} and the operators that it makes also use an experimental one.
 */
public final class FlinkInternals {
  private FlinkInternals() {}

  /**
   * Throws if the operator behind a {@code keyBy} has other numbers than its keys were made for.
   */
  public interface ReceiverCheck extends Serializable {
    void check(int parallelism, int maxParallelism);
  }

  /** Puts equal subtasks of all operators with this key into one slot. */
  public static void coLocate(DataStream<?> operator, String key) {
    operator.getTransformation().setCoLocationGroupKey(key);
  }

  public static boolean isForward(DataStream<?> stream) {
    return stream.getTransformation() instanceof PartitionTransformation<?> partition
        && partition.getPartitioner() instanceof ForwardPartitioner;
  }

  /**
   * Whether a partitioner picks particular subtasks for the records, and does not just spread them.
   */
  public static boolean isRouted(DataStream<?> stream) {
    return stream.getTransformation() instanceof PartitionTransformation<?> partition
        && !(partition.getPartitioner() instanceof RebalancePartitioner
            || partition.getPartitioner() instanceof RescalePartitioner
            || partition.getPartitioner() instanceof ShufflePartitioner);
  }

  /** Returns the uids of the operators that have been added so far. */
  public static Set<String> uidsIn(StreamExecutionEnvironment env) {
    return env.getTransformations().stream()
        .map(Transformation::getUid)
        .filter(Objects::nonNull)
        .collect(toSet());
  }

  public static int defaultMaxParallelism(int parallelism) {
    return KeyGroupRangeAssignment.computeDefaultMaxParallelism(parallelism);
  }

  public static int subtaskOfHash(int hash, int parallelism, int maxParallelism) {
    return KeyGroupRangeAssignment.computeOperatorIndexForKeyGroup(
        maxParallelism,
        parallelism,
        KeyGroupRangeAssignment.computeKeyGroupForKeyHash(hash, maxParallelism));
  }

  /**
   * Is {@code keyBy}, with a check of the receiving operator. Only the partitioner learns what
   * parallelism that operator really has, and only a constructor that is not public takes a
   * partitioner.
   */
  @SuppressWarnings("unchecked") // The constructor is generic in the same types.
  public static <T, K> KeyedStream<T, K> checkedKeyBy(
      DataStream<T> records,
      KeySelector<T, K> key,
      TypeInformation<K> type,
      int maxParallelism,
      ReceiverCheck check) {
    try {
      Constructor<?> constructor =
          KeyedStream.class.getDeclaredConstructor(
              DataStream.class,
              PartitionTransformation.class,
              KeySelector.class,
              TypeInformation.class);
      constructor.setAccessible(true);
      return (KeyedStream<T, K>)
          constructor.newInstance(
              records,
              new PartitionTransformation<>(
                  records.getTransformation(), new CheckedHash<>(key, maxParallelism, check)),
              key,
              type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(
          "This version of Flink builds a KeyedStream in another way. Use one that Landfall was tested with.",
          e);
    }
  }

  /**
   * Is {@code global}, to the one subtask that {@code subtask} names for all records. Flink's own
   * always takes the first, but on a cluster the lowest task may be in any worker.
   */
  public static <T> DataStream<T> global(DataStream<T> records, KeySelector<T, Integer> subtask) {
    return new DataStream<>(
        records.getExecutionEnvironment(),
        new PartitionTransformation<>(records.getTransformation(), new GlobalTo<>(subtask)));
  }

  /** Returns for each subtask the smallest int key that {@code keyBy} sends there. */
  public static int[] keysBySubtask(int parallelism, int maxParallelism) {
    int[] keys = new int[parallelism];
    Arrays.fill(keys, -1);
    for (int key = 0, missing = parallelism; missing > 0; key++) {
      int subtask =
          KeyGroupRangeAssignment.assignKeyToParallelOperator(key, maxParallelism, parallelism);
      if (keys[subtask] < 0) {
        keys[subtask] = key;
        missing--;
      }
    }
    return keys;
  }

  private static final class GlobalTo<T> extends GlobalPartitioner<T> {
    private static final long serialVersionUID = 1L;

    private final KeySelector<T, Integer> subtask;

    GlobalTo(KeySelector<T, Integer> subtask) {
      this.subtask = subtask;
    }

    @Override
    public int selectChannel(SerializationDelegate<StreamRecord<T>> record) {
      try {
        return subtask.getKey(record.getInstance().getValue());
      } catch (Exception e) {
        throw new IllegalStateException("The receiving subtask is not known", e);
      }
    }
  }

  private static final class CheckedHash<T, K> extends KeyGroupStreamPartitioner<T, K> {
    private static final long serialVersionUID = 1L;

    private final ReceiverCheck check;

    CheckedHash(KeySelector<T, K> key, int maxParallelism, ReceiverCheck check) {
      super(key, maxParallelism);
      this.check = check;
    }

    @Override
    public void setup(int channels) {
      check.check(channels, getMaxParallelism());
      super.setup(channels);
    }
  }

  /** An operator that does not see the records in which Flink wraps its values. */
  public abstract static class Operator<I, O> extends AbstractStreamOperator<O>
      implements OneInputStreamOperator<I, O> {
    private static final long serialVersionUID = 1L;

    /** Flink 1.20 has no constructor that takes the parameters. */
    protected Operator(StreamOperatorParameters<O> parameters) {
      setup(parameters.getContainingTask(), parameters.getStreamConfig(), parameters.getOutput());
      setProcessingTimeService(parameters.getProcessingTimeService());
    }

    protected abstract void process(I value) throws Exception;

    protected final Configuration jobSettings() {
      return getContainingTask().getJobConfiguration();
    }

    /** Output has no timestamps and trails the input, so a watermark would only make it late. */
    @Override
    public final void processWatermark(Watermark mark) {}

    protected final void emitLastWatermark() {
      output.emitWatermark(Watermark.MAX_WATERMARK);
    }

    @Override
    public final void processElement(StreamRecord<I> record) throws Exception {
      process(record.getValue());
    }

    /** Without a tag the value goes to the main output, and must be of its type. */
    @SuppressWarnings("unchecked")
    protected final <T> void emit(@Nullable OutputTag<T> tag, T value) {
      if (tag == null) {
        output.collect(new StreamRecord<>((O) value));
      } else {
        output.collect(tag, new StreamRecord<>(value));
      }
    }
  }
}
