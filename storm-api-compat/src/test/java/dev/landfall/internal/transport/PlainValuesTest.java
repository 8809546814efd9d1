package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.storm.Config;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

class PlainValuesTest {
  private static final List<Object> VALUES =
      Arrays.asList(
          null,
          "",
          "tide",
          "caf\u00e9",
          "\u6f6e",
          "\ud800",
          "x".repeat(1024),
          "x".repeat(1025),
          Long.MIN_VALUE,
          7L,
          -7,
          -0.0,
          Double.NaN,
          1.5f,
          true);

  private final Map<String, Object> conf = Utils.readDefaultConfig();

  @Test
  void aBatchGivesWhatKryoGivesForAnyMixOfTuples() {
    var codec = new ValuesCodec(conf);
    var random = new Random(1);
    var batch = new TupleBatch(false, false, 1, true);
    List<List<Object>> expected = new ArrayList<>();
    int plain = 0;
    for (int tuple = 0; tuple < 2000; tuple++) {
      List<Object> values =
          random.ints(random.nextInt(4), 0, VALUES.size()).mapToObj(VALUES::get).toList();
      boolean isPlain = batch.encodeIfPlain(values);
      batch.add(1, 0, null, isPlain ? null : codec.write(values, false));
      expected.add(codec.read(codec.write(values, false), false));
      plain += isPlain ? 1 : 0;
    }

    TupleBatch.Reader reader = TupleBatch.decode(batch.encode(), false, false).readerFor(1, codec);

    assertThat(plain).isBetween(500, 1500);
    expected.forEach(values -> assertThat(reader.next()).isEqualTo(values).hasSameClassAs(values));
  }

  @Test
  void theUsersSerializerOfTextsIsNotBypassed() {
    assertThat(new ValuesCodec(conf).allowsPlainValues()).isTrue();

    conf.put(
        Config.TOPOLOGY_KRYO_REGISTER,
        List.of(Map.of(String.class.getName(), JavaSerializer.class.getName())));

    assertThat(new ValuesCodec(conf).allowsPlainValues()).isFalse();
  }
}
