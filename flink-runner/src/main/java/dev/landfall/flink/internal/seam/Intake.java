package dev.landfall.flink.internal.seam;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.values.Shape;
import dev.landfall.internal.seam.Inlets;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/** Feeds an inlet, and keeps each record in the operator's state until it is acked. */
public final class Intake<T> implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Savepoints have it under this name, whose last part is the version of its format. */
  private static final String STATE = "landfall-unacked-input-1";

  private final String inlet;
  private final TypeSerializer<T> serializer;
  private final Shape.Reader<T> reader;
  private final Map<Long, T> unacked = new LinkedHashMap<>();
  private transient @Nullable ListState<T> state;
  private long next;

  public Intake(String inlet, DataStream<T> records, List<String> fields) {
    this.inlet = inlet;
    serializer =
        records.getType().createSerializer(records.getExecutionConfig().getSerializerConfig());
    reader = new Shape<>(records.getType()).asTuple(fields);
  }

  public void initialize(OperatorStateStore store) throws Exception {
    state = store.getListState(new ListStateDescriptor<>(STATE, serializer));
  }

  public void replay(Inlets inlets) throws Exception {
    requireNonNull(state).get().forEach(record -> offer(record, inlets));
  }

  public void accept(T record, Inlets inlets, Runnable pump) throws InterruptedException {
    inlets.settle(unacked::remove);
    offer(record, inlets);
    inlets.awaitRoom(inlet, pump);
  }

  public void snapshot(Inlets inlets) throws Exception {
    inlets.settle(unacked::remove);
    requireNonNull(state).update(new ArrayList<>(unacked.values()));
  }

  /** Two copies, as Flink may reuse the record and a bolt may change its values. */
  private void offer(T record, Inlets inlets) {
    unacked.put(next, serializer.copy(record));
    inlets.offer(inlet, next++, reader.read(serializer.copy(record)));
  }
}
