package dev.landfall.internal.transport;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BatchSizesTest {
  private static final long BATCH_NANOS = 4_000_000;

  record Document(String title, List<byte[]> pages) {}

  private long nanos;
  private final BatchSizes sizes = new BatchSizes(() -> nanos, 1);

  private static Document document() {
    return new Document("large", List.of(new byte[5000], new byte[5000]));
  }

  private long weigh(int tuples, IntFunction<Object> value) {
    nanos += BATCH_NANOS;
    return sizes.of(
        0,
        IntStream.range(0, tuples).<List<Object>>mapToObj(i -> new Values(value.apply(i))).toList(),
        true);
  }

  @SuppressWarnings("JdkObsolete") // Users' jars are old.
  static Stream<Supplier<Object>> tenThousandBytes() {
    return Stream.of(
        () -> new byte[10_000],
        () -> new long[1250],
        () -> "x".repeat(10_000),
        () -> CharBuffer.allocate(10_000),
        () -> ByteBuffer.allocate(10_000),
        () -> new BitSet(80_000),
        () -> Map.of("body", new byte[10_000]),
        () -> new TreeMap<>(Map.of("body", new byte[10_000])),
        () -> Arrays.asList(new byte[5000], new byte[5000]),
        () -> Collections.unmodifiableList(new ArrayList<>(List.of(new byte[10_000]))),
        () -> Optional.of(new byte[10_000]),
        () -> Map.entry("body", new byte[10_000]),
        () -> new Hashtable<>(Map.of("body", new byte[10_000])),
        () -> new CopyOnWriteArrayList<>(List.of(new byte[10_000])),
        () -> new ArrayList<>(List.of(new byte[10_000])).subList(0, 1),
        BatchSizesTest::document);
  }

  @ParameterizedTest
  @MethodSource("tenThousandBytes")
  void aValueCountsWithWhatItHolds(Supplier<Object> value) {
    assertThat(weigh(1000, i -> value.get())).isBetween(10_000_000L, 10_500_000L);
  }

  @Test
  void anObjectThatAllTuplesShareCountsOnce() {
    Document shared = document();

    assertThat(weigh(10, i -> shared)).isBetween(10_000L, 11_000L);
  }

  @Test
  void aSharedTableThatIsTooLargeToWalkCountsOnceToo() {
    Map<Integer, String> table =
        IntStream.range(0, 100_000).boxed().collect(toMap(i -> i, i -> "row" + i));

    assertThat(weigh(1, i -> table)).isLessThan(10_000_000);
    assertThat(weigh(4000, i -> table)).isLessThan(10_000_000);
    assertThat(
            new BatchSizes(() -> 0, 1)
                .of(
                    0,
                    Stream.<List<Object>>generate(() -> new Values(table)).limit(4000).toList(),
                    true))
        .isLessThan(10_000_000);
  }

  @Test
  void slicesOfOneBufferCountItOnce() {
    byte[] whole = new byte[1_000_000];

    assertThat(weigh(1000, i -> ByteBuffer.wrap(whole, i, 10))).isBetween(1_000_000L, 1_100_000L);
  }

  @Test
  void rareLargeTuplesAmongSmallOnesCountOnAverage() {
    Random random = new Random(1);
    long[] real = {0};
    long estimate = 0;
    for (int batch = 0; batch < 200; batch++) {
      estimate +=
          weigh(
              300,
              i -> {
                int bytes = random.nextInt(100) == 0 ? 100_000 : 0;
                real[0] += bytes;
                return new byte[bytes];
              });
    }

    assertThat(estimate).isBetween(real[0] * 3 / 4, real[0] * 4 / 3);
  }

  @Test
  void withoutTimeToWeighTheLastEstimateStands() {
    var unused = weigh(1000, i -> new byte[10_000]);
    nanos -= BATCH_NANOS;

    assertThat(sizes.of(0, Collections.nCopies(1000, List.of()), true))
        .isBetween(10_000_000L, 10_500_000L);
  }

  private static final class Lazy extends AbstractList<Object> {
    @Override
    public Object get(int index) {
      throw new AssertionError("loaded");
    }

    @Override
    public int size() {
      return 1;
    }
  }

  private static final class LazyMap extends HashMap<String, Object> {
    private static final long serialVersionUID = 1L;

    @Override
    public Set<String> keySet() {
      throw new AssertionError("loaded");
    }
  }

  @Test
  void noContainerOfTheUsersIsCalled() {
    assertThat(weigh(1, i -> new LazyMap())).isLessThan(200);
    assertThat(weigh(1, i -> Collections.unmodifiableList(new Lazy()))).isLessThan(200);
  }

  @Test
  void aContainerThatTheComponentHasLockedHoldsNothingUp() throws Exception {
    Map<String, Object> locked =
        Collections.synchronizedMap(new HashMap<>(Map.of("body", new byte[10_000])));

    synchronized (locked) {
      assertThat(
              CompletableFuture.supplyAsync(() -> weigh(1, i -> locked)).get(30, TimeUnit.SECONDS))
          .isGreaterThan(10_000);
    }
  }
}
