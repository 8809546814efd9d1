package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.storm.Config;
import org.apache.storm.shade.com.google.common.io.ByteStreams;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

class BatchPropertiesTest {
  private static final ValuesCodec CODEC = new ValuesCodec(Utils.readDefaultConfig());

  record Anchor(long root, long edge) {}

  record Emit(int source, int stream, List<Object> values, List<Anchor> anchors) {}

  @Property(seed = "1", tries = 200)
  void aBatchReadsAlikeByReferenceAndFromItsBytes(@ForAll("emits") List<Emit> emits)
      throws IOException {
    TupleBatch batch = new TupleBatch(false, false, 1, true);
    for (Emit emit : emits) {
      batch.add(emit.source(), emit.stream(), emit.values(), CODEC.write(emit.values(), false));
      emit.anchors().forEach(anchor -> batch.anchor(anchor.root(), anchor.edge()));
      // An emit that Kryo refuses half way must leave no trace among the others.
      assertThatThrownBy(() -> CODEC.write(new Values("begun", TimeUnit.DAYS), false))
          .isInstanceOf(IllegalArgumentException.class);
    }
    var wire = ByteStreams.newDataOutput();
    new BatchRecord(1, 2, 3, 4, batch.encode().whole()).writeTo(wire);
    BatchRecord record = BatchRecord.readFrom(ByteStreams.newDataInput(wire.toByteArray()));

    assertThat(record).extracting("edge", "sender", "task", "handle").containsExactly(1, 2, 3, 4L);
    assertThat(read(batch)).isEqualTo(emits);
    assertThat(
            read(TupleBatch.decode(new Payload(record.payload(), Payload.NO_BYTES), false, false)))
        .isEqualTo(emits);
    assertThat(read(batch.withoutReferences())).isEqualTo(emits);
  }

  @Property(seed = "4", tries = 60)
  void largeAndSmallTuplesReadAlikeWhereverTheChunksAreCut(
      @ForAll @Size(min = 1, max = 4) List<@IntRange(max = 5) Integer> halfChunks,
      @ForAll @IntRange(max = 99) int odd)
      throws IOException {
    TupleBatch batch = new TupleBatch(false, false, 1, true);
    for (int halves : halfChunks) {
      List<Object> values = List.of("x".repeat(Math.max(0, halves * Chunks.MAX_BYTES / 2 - odd)));
      batch.add(1, 2, values, batch.encodeIfPlain(values) ? null : CODEC.write(values, false));
      batch.anchor(halves, odd);
    }
    List<BatchRecord> records = batch.encode().toRecords(0, 0, 1, 9);
    var wire = ByteStreams.newDataOutput();
    for (BatchRecord record : records) {
      for (int start = 0;
          start < record.payload().length;
          start += Chunks.lengthAt(record, start)) {
        record.writePart(wire, start, Chunks.lengthAt(record, start));
      }
    }
    var in = ByteStreams.newDataInput(wire.toByteArray());
    Chunks chunks = new Chunks();
    Payload joined = null;
    for (BatchRecord expected :
        records.stream().flatMap(record -> Chunks.of(record).stream()).toList()) {
      BatchRecord chunk = BatchRecord.readFrom(in, Chunks.MAX_BYTES);
      assertThat(chunk)
          .extracting("bytesBefore", "bytesToCome")
          .containsExactly(expected.bytesBefore(), expected.bytesToCome());
      assertThat(Arrays.mismatch(chunk.payload(), expected.payload())).isNegative();
      joined = chunks.join(chunk, 1);
    }

    assertThat(read(TupleBatch.decode(joined, false, false))).isEqualTo(read(batch));
  }

  @Property(seed = "3", tries = 300)
  void tuplesOfOneStreamKeepTheirRootsHoweverNearTheseAre(
      @ForAll long first,
      @ForAll @Size(min = 1, max = 30) List<@IntRange(min = -130, max = 130) Integer> steps) {
    TupleBatch batch = new TupleBatch(false, false, 1, true);
    long root = first;
    for (int step : steps) {
      root += step;
      batch.add(1, 2, List.of(step), CODEC.write(List.of(step), false));
      batch.anchor(root, ~root);
    }

    assertThat(read(TupleBatch.decode(batch.encode(), false, false))).isEqualTo(read(batch));
  }

  @Property(seed = "2", tries = 200)
  void acksKeepTheirOrder(
      @ForAll @Size(min = 1, max = 50) List<AckBatch.Kind> kinds,
      @ForAll long root,
      @ForAll long edges) {
    AckBatch batch = new AckBatch(1);
    for (int i = 0; i < kinds.size(); i++) {
      batch.add(kinds.get(i), root + i, edges - i);
    }

    AckBatch copy = AckBatch.decode(batch.encode());

    assertThat(copy.size()).isEqualTo(kinds.size());
    for (int i = 0; i < kinds.size(); i++) {
      assertThat(List.<Object>of(copy.kind(i), copy.root(i), copy.edges(i)))
          .containsExactly(kinds.get(i), root + i, edges - i);
    }
  }

  @Example
  void javaSerializationCarriesWhatStormWouldNotHaveEncoded() {
    List<Object> values = new Values(TimeUnit.DAYS, new UUID(1, 2));

    assertThat(CODEC.read(CODEC.write(values, true), true)).isEqualTo(values);
  }

  @Example
  void bytesFromAnotherWorkerAreNeverDeserializedByJavaUnlessTheTopologyAllowsIt() {
    byte[] bytes = CODEC.write(new Values(new UUID(1, 2)), true);

    assertThatThrownBy(() -> CODEC.read(bytes, false))
        .hasStackTraceContaining("Class is not registered: java.util.UUID");
  }

  @Example
  void eachReceiverOfABroadcastHasBytesOfItsOwn() {
    ValuesCodec wiping =
        new ValuesCodec(
            Utils.merge(
                Utils.readDefaultConfig(),
                Map.of(
                    Config.TOPOLOGY_KRYO_REGISTER,
                    Map.of(Long.class.getName(), Wiping.class.getName()))));
    TupleBatch batch = new TupleBatch(true, false, 1, true);
    batch.add(1, 0, null, wiping.write(new Values(7L), false));

    assertThat(batch.withoutReferences().readerFor(2, wiping).next()).containsExactly(7L);
    assertThat(batch.withoutReferences().readerFor(3, wiping).next()).containsExactly(7L);
  }

  /** Spoils the buffer that it has read, as one that decrypts in place does. */
  public static final class Wiping extends Serializer<Long> {
    @Override
    public void write(Kryo kryo, Output output, Long value) {
      output.writeLong(value);
    }

    @Override
    public Long read(Kryo kryo, Input input, Class<? extends Long> type) {
      long value = input.readLong();
      Arrays.fill(input.getBuffer(), (byte) 0);
      return value;
    }
  }

  @Provide
  Arbitrary<List<Emit>> emits() {
    Arbitrary<Object> value =
        Arbitraries.<Object>oneOf(
                Arbitraries.strings().ofMaxLength(40),
                Arbitraries.integers(),
                Arbitraries.longs(),
                Arbitraries.doubles(),
                Arbitraries.bigIntegers(),
                Arbitraries.integers().list().ofMaxSize(3).map(ArrayList::new))
            .injectNull(0.1);
    Arbitrary<Anchor> anchor =
        Combinators.combine(Arbitraries.longs(), Arbitraries.longs()).as(Anchor::new);
    return Combinators.combine(
            Arbitraries.integers(),
            Arbitraries.integers(),
            value.list().ofMaxSize(4),
            anchor.list().ofMaxSize(4))
        .as(Emit::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(30);
  }

  private static List<Emit> read(TupleBatch batch) {
    List<Emit> emits = new ArrayList<>();
    for (TupleBatch.Reader reader = batch.readerFor(3, CODEC); reader.hasNext(); ) {
      emits.add(current(reader.next(), reader));
    }
    return emits;
  }

  private static Emit current(List<Object> values, TupleBatch.Reader reader) {
    return new Emit(
        reader.source(),
        reader.stream(),
        values,
        IntStream.range(0, reader.anchorCount())
            .mapToObj(i -> new Anchor(reader.root(i), reader.edge(i)))
            .toList());
  }
}
