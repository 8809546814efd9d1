package dev.landfall.flink.internal.savepoint;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.state.StateCodec;
import dev.landfall.internal.state.StoredEntry;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.util.Collector;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Turns the stored entries of a bolt's own state into the user's objects. It leaves out those of
 * Storm's windows.
 */
public final class EntryDecoder<K, V>
    extends RichFlatMapFunction<Tuple3<String, String, byte[]>, Tuple2<K, V>> {
  private static final long serialVersionUID = 1L;

  private final Map<String, Object> conf;
  private final Class<K> keyClass;
  private final Class<V> valueClass;
  private transient @Nullable StateCodec codec;

  public EntryDecoder(Map<String, Object> conf, Class<K> keyClass, Class<V> valueClass) {
    this.conf = conf;
    this.keyClass = keyClass;
    this.valueClass = valueClass;
  }

  @Override
  public void open(OpenContext context) {
    codec =
        new StateCodec(
            Utils.merge(Utils.readDefaultConfig(), conf),
            null,
            getRuntimeContext().getUserCodeClassLoader());
  }

  @Override
  public void flatMap(Tuple3<String, String, byte[]> stored, Collector<Tuple2<K, V>> out) {
    StoredEntry entry = new StoredEntry(stored.f1, stored.f2);
    if (entry.namespace().equals(StoredEntry.MAIN_NAMESPACE)) {
      out.collect(Tuple2.of(decode(entry.keyBytes(), keyClass), decode(stored.f2, valueClass)));
    }
  }

  private <T> T decode(byte[] bytes, Class<T> type) {
    Object decoded = requireNonNull(codec).decode(bytes);
    if (!type.isInstance(decoded)) {
      throw new IllegalArgumentException(
          "The state has a %s where a %s was asked for. Give the types that the bolt's state has."
              .formatted(decoded.getClass().getName(), type.getName()));
    }
    return type.cast(decoded);
  }
}
