package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.shade.com.google.common.io.ByteArrayDataOutput;
import org.apache.storm.shade.com.google.common.io.ByteStreams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunksTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 5})
  void aRecordThatHasLostAChunkIsDroppedAndTheNextOneArrives(int lost) {
    List<BatchRecord> arriving = new ArrayList<>(Chunks.of(record(1)));
    arriving.remove(lost);
    arriving.addAll(Chunks.of(record(2)));
    Chunks chunks = new Chunks();

    assertThat(
            arriving.stream()
                .map(chunk -> chunks.join(chunk, 1))
                .filter(Objects::nonNull)
                .map(Payload::whole))
        .containsExactly(record(2).payload());
  }

  @Test
  void theStartOfOneRecordIsNeverJoinedWithTheEndOfAnother() {
    Chunks chunks = new Chunks();
    Stream<BatchRecord> arriving =
        Stream.concat(
            Chunks.of(record(1)).stream().limit(1), Chunks.of(record(2)).stream().skip(1));

    assertThat(arriving.map(chunk -> chunks.join(chunk, 1))).containsOnlyNulls();
  }

  @Test
  void aPayloadStaysWholeThoughTheArraysOfItsChunksAreUsedAgain() throws IOException {
    Chunks chunks = new Chunks();
    List<Payload> joined = new ArrayList<>();
    Set<byte[]> arrays = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int handle = 1; handle <= 3; handle++) {
      for (BatchRecord sent : Chunks.of(record(handle))) {
        ByteArrayDataOutput wire = ByteStreams.newDataOutput();
        sent.writeTo(wire);
        BatchRecord chunk = BatchRecord.readFrom(ByteStreams.newDataInput(wire.toByteArray()));
        arrays.add(chunk.payload());
        joined.add(chunks.join(chunk, 1));
        ChunkArrays.recycle(chunk);
      }
    }

    assertThat(arrays).hasSizeLessThan(joined.size());
    assertThat(joined.stream().filter(Objects::nonNull).map(Payload::whole))
        .containsExactly(record(1).payload(), record(2).payload(), record(3).payload());
  }

  private static BatchRecord record(int handle) {
    byte[] payload = new byte[3 * Chunks.MAX_BYTES];
    Arrays.fill(payload, (byte) handle);
    return new BatchRecord(0, 0, 1, handle, payload);
  }
}
