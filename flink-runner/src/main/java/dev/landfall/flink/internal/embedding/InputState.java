package dev.landfall.flink.internal.embedding;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.values.RecordFields;
import dev.landfall.internal.embedding.NativeInput;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/** Feeds an input spout, and keeps each record in the operator's state until it is acked. */
public final class InputState<T> implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Savepoints have it under this name, whose last part is the version of its format. */
  private static final String STATE = "landfall-unacked-input-1";

  /** Holds the operator's parallelism, if its records are bound to their subtask. */
  private static final String PARALLELISM = "landfall-input-parallelism-1";

  private final String inputSpout;
  private final boolean isRouted;
  private final TypeSerializer<T> serializer;
  private final RecordFields.Reader<T> reader;
  private final Map<Long, T> unacked = new LinkedHashMap<>();
  private transient @Nullable ListState<T> state;
  private transient @Nullable ListState<Integer> storedParallelism;
  private int parallelism;
  private long next;

  /** {@code isRouted} says that a grouping has chosen each record's subtask. */
  public InputState(
      String inputSpout, DataStream<T> records, List<String> fields, boolean isRouted) {
    this.isRouted = isRouted;
    this.inputSpout = inputSpout;
    serializer =
        records.getType().createSerializer(records.getExecutionConfig().getSerializerConfig());
    reader = new RecordFields<>(records.getType()).asTuple(fields);
  }

  public void initialize(OperatorStateStore store, int subtasks) throws Exception {
    parallelism = subtasks;
    storedParallelism = store.getListState(new ListStateDescriptor<>(PARALLELISM, Types.INT));
    for (int stored : storedParallelism.get()) {
      if (stored != subtasks) {
        throw new IllegalStateException(
            "The bolt's unacked input was grouped over %d tasks, and with %d it would reach the wrong ones. Restore it with a parallelism of %1$d."
                .formatted(stored, subtasks));
      }
    }
    state = store.getListState(new ListStateDescriptor<>(STATE, serializer));
  }

  public void replay(NativeInput nativeInput) throws Exception {
    requireNonNull(state).get().forEach(record -> offer(record, nativeInput));
  }

  public void accept(T record, NativeInput nativeInput, Runnable emitOutput)
      throws InterruptedException {
    nativeInput.settle(unacked::remove);
    offer(record, nativeInput);
    nativeInput.awaitRoom(inputSpout, emitOutput);
  }

  public void snapshot(NativeInput nativeInput) throws Exception {
    nativeInput.settle(unacked::remove);
    requireNonNull(storedParallelism)
        .update(isRouted && !unacked.isEmpty() ? List.of(parallelism) : List.of());
    requireNonNull(state).update(new ArrayList<>(unacked.values()));
  }

  /** Two copies, as Flink may reuse the record and a bolt may change its values. */
  private void offer(T record, NativeInput nativeInput) {
    unacked.put(next, serializer.copy(record));
    nativeInput.offer(inputSpout, next++, reader.read(serializer.copy(record)));
  }
}
