package dev.landfall.cli.internal.verify.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTextTest {
  static final class Link {
    int number;
    Link next;
    transient double cache = Math.random();

    Link(int number) {
      this.number = number;
      next = this;
    }
  }

  static final class Packed implements Serializable {
    final transient int number;

    Packed(int number) {
      this.number = number;
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
      out.writeInt(number);
    }
  }

  record Key(String name, TimeUnit unit) {}

  private static String text(Object value) {
    return ValueText.of(Arrays.asList(new Object[] {value}));
  }

  @Test
  @SuppressWarnings("JavaUtilDate") // Users emit it.
  void otherContentOrAnotherTypeGivesOtherText() {
    assertThat(
            Stream.of(
                    null,
                    "null",
                    1,
                    1L,
                    (short) 1,
                    1.0,
                    1f,
                    "1",
                    '1',
                    new byte[] {1},
                    new int[] {1},
                    List.of(1),
                    Map.of(1, 1),
                    List.of("a", "b"),
                    List.of("a\", \"b"),
                    new Link(1),
                    new Link(2),
                    new Date(1),
                    new Date(2),
                    Timestamp.valueOf("2020-01-01 00:00:00.000001"),
                    Timestamp.valueOf("2020-01-01 00:00:00.000002"),
                    new Packed(1),
                    new Packed(2),
                    ByteBuffer.wrap(new byte[] {1}).position(1),
                    ByteBuffer.wrap(new byte[] {1}),
                    ByteBuffer.wrap(new byte[] {2}),
                    "x".repeat(1000) + "a",
                    "x".repeat(1000) + "b")
                .map(ValueTextTest::text))
        .doesNotHaveDuplicates()
        .noneMatch(ValueText::isOpaque)
        .allMatch(text -> text.length() < 400);
  }

  @Test
  void theSameContentGivesTheSameText() {
    assertThat(text(new Link(1))).isEqualTo("[Link(next=(cycle), number=1)]");
    assertThat(text(new LinkedHashSet<>(List.of(1, 2))))
        .isEqualTo(text(new LinkedHashSet<>(List.of(2, 1))));
  }

  @Test
  void aKeyWithAnEnumOrWithoutHashCodeHasAnIdentityHash() {
    assertThat(
            List.of(
                List.of(TimeUnit.DAYS), List.of(new Key("a", TimeUnit.DAYS)), List.of(new Link(1))))
        .allMatch(ValueText::hasIdentityHash);
    assertThat(List.of("a", 1L, 1f, new int[] {1}, new Key("a", null)))
        .matches(key -> !ValueText.hasIdentityHash(key));
  }

  @Test
  void whatCannotBeReadIsMarked() {
    assertThat(text(List.of(new Object()))).matches(ValueText::isOpaque);
  }

  record Page(String url, Map<String, Object> headers, List<Link> links) {}

  @ParameterizedTest
  @CsvSource({
    "page, true",
    "page.headers.fetch.time, true",
    "page.fetch.time, true",
    "page.*.time, true",
    "page.url, false",
    "time, false",
    "page.fetch, false"
  })
  void anIgnoredPathLeavesAllTheRestToCompare(String pattern, boolean hidesTime) {
    var writer = new TupleWriter(new IgnoredValues(Map.of("fetch", List.of(pattern)), false));
    BiFunction<Integer, Integer, String> text =
        (time, n) ->
            writer
                .write(
                    "fetch",
                    new Fields("n", "page"),
                    List.of(
                        n,
                        new Page("a", Map.of("fetch.time", time, "size", 1), List.of(new Link(1)))))
                .whole();

    assertThat(text.apply(1, 7).equals(text.apply(2, 7))).isEqualTo(hidesTime);
    assertThat(text.apply(1, 7)).isNotEqualTo(text.apply(1, 8));
  }
}
