package dev.landfall.internal.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.shade.com.google.common.collect.HashMultimap;
import org.apache.storm.shade.com.google.common.collect.ImmutableList;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StateCodecTest {
  private final Map<String, Object> conf = Utils.readDefaultConfig();

  static final class Tally {
    long count;
    List<String> words = new ArrayList<>();

    Tally(long count) {
      this.count = count;
    }
  }

  static final class Named extends HashMap<String, Long> {
    String name = "unset";
  }

  static class Shadowed {
    int count = 1;
  }

  static final class Shadowing extends Shadowed {
    @SuppressWarnings("HidingField")
    int count = 2;
  }

  enum Before {
    NEW,
    PAID
  }

  enum Behind {
    NEW,
    HELD,
    PAID
  }

  record Pair(String word, long count) {}

  static Stream<Object> values() {
    Named named = new Named();
    named.name = "set";
    named.put("a", 1L);
    return Stream.of(
        "tide",
        7L,
        new byte[] {1},
        new Values("a", 1),
        List.of(1, 2),
        Set.of("a"),
        Map.of("a", 1),
        Arrays.asList(1, 2),
        Collections.unmodifiableList(new ArrayList<>(List.of(1))),
        Collections.synchronizedMap(new HashMap<>(Map.of(1, 2))),
        new TreeMap<>(Map.of(1, 2)),
        new ConcurrentHashMap<>(Map.of(1, 2)),
        new ArrayDeque<>(List.of(1)),
        EnumSet.of(TimeUnit.DAYS),
        new AtomicLong(3),
        new UUID(1, 2),
        Instant.EPOCH,
        new BigDecimal("1.50"),
        Optional.of(1),
        new Pair("a", 1),
        new Tally(3),
        named,
        ImmutableList.of(1, 2),
        Collections.unmodifiableList(new ArrayList<>(List.of(new Tally(1), new Tally(2)))),
        Stream.of(1, null, 2).toList(),
        new EnumMap<>(Map.of(TimeUnit.DAYS, new Tally(1))),
        new AbstractMap.SimpleEntry<>("a", new Pair("a", 1)),
        new Shadowing());
  }

  @ParameterizedTest
  @MethodSource("values")
  void anotherJvmReadsWhatABoltMayKeep(Object value) {
    assertThat(List.of(codec().decode(codec().encode(value))))
        .usingRecursiveComparison()
        .withStrictTypeChecking()
        .isEqualTo(List.of(value));
  }

  /** The file has the first of those values as version 1 wrote them. It is never written again. */
  @Test
  void version1StaysReadable() throws IOException {
    List<Object> stored =
        Files.readAllLines(Path.of("src/test/resources/state-values-1.txt")).stream()
            .map(line -> codec().decode(Base64.getDecoder().decode(line)))
            .toList();

    assertThat(stored)
        .isNotEmpty()
        .usingRecursiveComparison()
        .withStrictTypeChecking()
        .isEqualTo(values().limit(stored.size()).toList());
  }

  @Test
  void aCollectionKeepsTheFieldsOfTheUsersClass() {
    Named named = new Named();
    named.name = "set";

    assertThat(((Named) codec().decode(codec().encode(named))).name).isEqualTo("set");
  }

  @Test
  @SuppressWarnings("unchecked")
  void aCollectionKeepsItsContentOrderAndBound() {
    var words = HashMultimap.create();
    words.put("a", 1);
    var descending = new ConcurrentSkipListSet<Integer>(Comparator.reverseOrder());
    descending.addAll(List.of(1, 2));

    assertThat(copyOf(words)).isEqualTo(words);
    assertThat((Set<Integer>) copyOf(descending)).containsExactly(2, 1);
    assertThat(((BlockingQueue<?>) copyOf(new LinkedBlockingQueue<>(5))).remainingCapacity())
        .isEqualTo(5);
  }

  @Test
  void anEnumMayGainConstantsAndARecordComponents() {
    assertThat(readAfterRenaming(Before.PAID, "Before", "Behind")).isEqualTo(Behind.PAID);
    assertThat(readAfterRenaming(new Pair("a", 7), "wor", "nor")).isEqualTo(new Pair(null, 7));
  }

  @Test
  void aLambdaIsRefusedAlsoInAClassThatHasBeenStoredBefore() {
    StateCodec codec = codec();
    codec.encode(new PriorityQueue<Integer>());

    assertThatThrownBy(() -> codec.encode(new PriorityQueue<Integer>((a, b) -> b - a)))
        .hasMessageContaining("It has a lambda");
  }

  private Object copyOf(Object value) {
    return codec().decode(codec().encode(value));
  }

  private Object readAfterRenaming(Object value, String from, String to) {
    // Kryo marks the last letter of a name.
    String bytes = new String(codec().encode(value), ISO_8859_1);
    return codec()
        .decode(bytes.replace(from, to).replace(marked(from), marked(to)).getBytes(ISO_8859_1));
  }

  private static String marked(String name) {
    return name.substring(0, name.length() - 1) + (char) (name.charAt(name.length() - 1) | 0x80);
  }

  @Test
  void registrationsDoNotChangeTheBytes() {
    byte[] plain = codec().encode(new Tally(3));
    conf.put(Config.TOPOLOGY_KRYO_REGISTER, List.of(Pair.class.getName(), Tally.class.getName()));

    assertThat(codec().encode(new Tally(3))).isEqualTo(plain);
  }

  @Test
  void aClassMayLoseAndGainFields() {
    Tally read = (Tally) readAfterRenaming(new Tally(3), "word", "gone");

    assertThat(read.count).isEqualTo(3);
    assertThat(read.words).isNull();
  }

  @Test
  void whatCannotBeStoredIsNamedWithTheRemedyWhichWorks() {
    assertThatThrownBy(() -> codec().encode(new Thread("own")))
        .hasMessageContainingAll("java.lang.Thread", Config.TOPOLOGY_STATE_KRYO_REGISTER);

    conf.put(
        Config.TOPOLOGY_STATE_KRYO_REGISTER,
        List.of(Map.of(Thread.class.getName(), ByName.class.getName())));

    assertThat(((Thread) codec().decode(codec().encode(new Thread("own")))).getName())
        .isEqualTo("own");
  }

  public static final class ByName extends Serializer<Thread> {
    @Override
    public void write(Kryo kryo, Output output, Thread thread) {
      output.writeString(thread.getName());
    }

    @Override
    public Thread read(Kryo kryo, Input input, Class<? extends Thread> type) {
      return new Thread(input.readString());
    }
  }

  private StateCodec codec() {
    return new StateCodec(conf, null, getClass().getClassLoader());
  }
}
