package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.storm.shade.com.google.common.io.ByteStreams;

class ChunksPropertiesTest {
  @Property(seed = "1", tries = 30)
  void interleavedSendersEachReachEveryTaskWhole(
      @ForAll @IntRange(min = 1, max = 3) int chunks,
      @ForAll @IntRange(min = -1, max = 1) int odd,
      @ForAll long seed)
      throws IOException {
    Random random = new Random(seed);
    List<byte[]> payloads = new ArrayList<>();
    List<Queue<BatchRecord>> senders = new ArrayList<>();
    for (int length : List.of(chunks * Chunks.MAX_BYTES + odd, 2 * Chunks.MAX_BYTES + 7, 10)) {
      byte[] payload = new byte[length];
      random.nextBytes(payload);
      payloads.add(payload);
      senders.add(
          new ArrayDeque<>(
              Chunks.of(new BatchRecord(0, senders.size(), BatchRecord.EVERY_TASK, 5, payload))));
    }

    Chunks receiver = new Chunks();
    while (!senders.isEmpty()) {
      Queue<BatchRecord> sender = senders.get(random.nextInt(senders.size()));
      var wire = ByteStreams.newDataOutput();
      sender.remove().writeTo(wire);
      BatchRecord chunk = BatchRecord.readFrom(ByteStreams.newDataInput(wire.toByteArray()));

      assertThat(chunk.payload().length).isLessThanOrEqualTo(Chunks.MAX_BYTES);
      for (int task = 1; task <= 2; task++) {
        assertThat(Optional.ofNullable(receiver.join(chunk, task)).map(Payload::whole).orElse(null))
            .isEqualTo(sender.isEmpty() ? payloads.get(chunk.sender()) : null);
      }
      senders.removeIf(Queue::isEmpty);
    }
  }
}
