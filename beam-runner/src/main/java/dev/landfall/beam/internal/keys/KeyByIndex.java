package dev.landfall.beam.internal.keys;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.embedding.NativeGrouping;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/**
 * Outputs an element once for each task index that its router chooses. Each instance is a sender.
 *
 * <p>The Flink runner puts this class's simple name in an operator's uid, so savepoints need it.
 */
public final class KeyByIndex<T> extends DoFn<T, KV<Integer, T>> {
  private static final long serialVersionUID = 1L;

  private final SerializableSupplier<Function<T, List<Integer>>> routers;
  private transient @Nullable Function<T, List<Integer>> router;

  /** Makes a router, on the worker. */
  private interface SerializableSupplier<T> extends Supplier<T>, Serializable {}

  private KeyByIndex(SerializableSupplier<Function<T, List<Integer>>> routers) {
    this.routers = routers;
  }

  public static <T> KeyByIndex<T> of(NativeGrouping spread, ElementFields<T> view) {
    SerializableFunction<T, List<Object>> values = view.values();
    return new KeyByIndex<>(() -> spread.bind(0, 1).compose(values::apply));
  }

  public static <T> KeyByIndex<T> direct(int tasks, SerializableFunction<T, Integer> index) {
    return new KeyByIndex<>(
        () -> element -> List.of(NativeGrouping.checkIndex(index.apply(element), tasks)));
  }

  @Setup
  public void setUp() {
    router = routers.get();
  }

  @ProcessElement
  public void key(@Element T element, OutputReceiver<KV<Integer, T>> out) {
    requireNonNull(router).apply(element).forEach(index -> out.output(KV.of(index, element)));
  }
}
