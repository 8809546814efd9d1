package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunksTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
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

  private static BatchRecord record(int handle) {
    byte[] payload = new byte[3 * Chunks.MAX_BYTES];
    Arrays.fill(payload, (byte) handle);
    return new BatchRecord(0, 0, 1, handle, payload);
  }
}
