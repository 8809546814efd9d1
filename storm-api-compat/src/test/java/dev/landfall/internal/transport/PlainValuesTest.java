package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
          new byte[0],
          new byte[] {1, 2, 3},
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
    expected.forEach(
        values ->
            assertThat(reader.next()).containsExactlyElementsOf(values).hasSameClassAs(values));
  }

  @Test
  void theUsersSerializerOfTextsIsNotBypassed() {
    assertThat(new ValuesCodec(conf).allowsPlainValues()).isTrue();

    conf.put(
        Config.TOPOLOGY_KRYO_REGISTER,
        List.of(Map.of(String.class.getName(), JavaSerializer.class.getName())));

    assertThat(new ValuesCodec(conf).allowsPlainValues()).isFalse();
  }

  @Test
  void norIsTheUsersSerializerOfByteArrays() {
    conf.put(
        Config.TOPOLOGY_KRYO_REGISTER,
        List.of(Map.of(byte[].class.getName(), JavaSerializer.class.getName())));

    assertThat(new ValuesCodec(conf).allowsPlainValues()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"3, 3", "0, 1000000", "1000000, 0", "500000, 1000000"})
  void eachReceiverGetsItsOwnCopyOfTheBytesAsTheyWereAtTheEmit(int first, int second) {
    var codec = new ValuesCodec(conf);
    var random = new Random(2);
    byte[][] sent = {new byte[first], new byte[second]};
    Stream.of(sent).forEach(random::nextBytes);
    Object[] expected = Stream.of(sent).map(byte[]::clone).toArray();
    var batch = new TupleBatch(true, false, 1, true);
    assertThat(batch.encodeIfPlain(List.of(sent[0], sent[1]))).isTrue();
    batch.add(1, 0, null, null);
    Stream.of(sent).forEach(random::nextBytes);

    List<BatchRecord> records = batch.encode().toRecords(0, 0, BatchRecord.EVERY_TASK, 1);
    Chunks chunks = new Chunks();
    for (int task = 1; task <= 2; task++) {
      Payload joined = null;
      for (BatchRecord chunk :
          records.stream().flatMap(each -> Chunks.of(each).stream()).toList()) {
        joined = chunks.join(chunk, task);
      }
      for (TupleBatch copy :
          List.of(TupleBatch.decode(joined, true, false), batch.withoutReferences())) {
        List<Object> values = copy.readerFor(task, codec).next();
        assertThat(Arrays.deepEquals(values.toArray(), expected)).isTrue();
        values.forEach(each -> random.nextBytes((byte[]) each));
      }
    }
  }
}
