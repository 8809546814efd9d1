package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.esotericsoftware.kryo.io.Output;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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
import net.jqwik.api.constraints.Size;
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
    TupleBatch batch = new TupleBatch(false, 1);
    Output values = new Output(0, -1);
    for (Emit emit : emits) {
      CODEC.write(emit.values(), values, false);
      batch.add(emit.source(), emit.stream(), emit.values());
      emit.anchors().forEach(anchor -> batch.anchor(anchor.root(), anchor.edge()));
      // An emit that Kryo refuses half way must leave no trace among the others.
      assertThatThrownBy(() -> CODEC.write(new Values("begun", TimeUnit.DAYS), values, false))
          .isInstanceOf(IllegalArgumentException.class);
    }
    var wire = ByteStreams.newDataOutput();
    new Parcel(1, 2, 3, 4, batch.encode(values.getBuffer(), values.position())).writeTo(wire);
    Parcel parcel = Parcel.readFrom(ByteStreams.newDataInput(wire.toByteArray()));

    assertThat(parcel).extracting("edge", "sender", "task", "handle").containsExactly(1, 2, 3, 4L);
    assertThat(read(batch)).isEqualTo(emits);
    assertThat(read(TupleBatch.decode(parcel.payload(), false))).isEqualTo(emits);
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
    Output out = new Output(0, -1);

    CODEC.write(values, out, true);

    assertThat(CODEC.read(new com.esotericsoftware.kryo.io.Input(out.toBytes()))).isEqualTo(values);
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
