package dev.landfall.flink.internal.savepoint;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.state.StateManifest;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.state.api.OperatorIdentifier;
import org.apache.flink.state.api.SavepointReader;
import org.apache.flink.state.api.functions.KeyedStateReaderFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.apache.storm.messaging.netty.Context;
import org.jspecify.annotations.Nullable;

/** Reads the stored entries of some tasks, each with its task's key. */
public final class EntryReader
    extends KeyedStateReaderFunction<String, Tuple3<String, String, byte[]>> {
  private static final long serialVersionUID = 1L;

  static final TypeInformation<Tuple3<String, String, byte[]>> TYPE =
      Types.TUPLE(
          Types.STRING, Types.STRING, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO);

  private final Set<String> tasks;
  private transient @Nullable MapState<String, byte[]> entries;

  private EntryReader(Set<String> tasks) {
    this.tasks = tasks;
  }

  /** {@code tasks} are keys of {@link StateManifest#keyOf}. */
  public static DataStream<Tuple3<String, String, byte[]>> addTo(
      StreamExecutionEnvironment env, String path, Collection<String> tasks) throws IOException {
    return SavepointReader.read(env, path)
        .readKeyedState(
            OperatorIdentifier.forUid(StateFormat.UID),
            new EntryReader(Set.copyOf(tasks)),
            Types.STRING,
            TYPE)
        .filter(entry -> !entry.f1.isEmpty());
  }

  @Override
  public void open(OpenContext context) {
    entries = getRuntimeContext().getMapState(StateFormat.entries());
  }

  @Override
  public void readKey(String task, Context context, Collector<Tuple3<String, String, byte[]>> out)
      throws Exception {
    // Flink takes a key without output for a null record, or for the end.
    out.collect(Tuple3.of(task, "", new byte[0]));
    if (tasks.contains(task)) {
      for (Map.Entry<String, byte[]> entry : requireNonNull(entries).entries()) {
        out.collect(Tuple3.of(task, entry.getKey(), entry.getValue()));
      }
    }
  }
}
