package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.storm.shade.com.google.common.io.ByteStreams;

class PiecesPropertiesTest {
  @Property(seed = "1", tries = 30)
  void interleavedSendersEachReachEveryTaskWhole(
      @ForAll @IntRange(min = 1, max = 3) int pieces,
      @ForAll @IntRange(min = -1, max = 1) int odd,
      @ForAll long seed)
      throws IOException {
    Random random = new Random(seed);
    List<byte[]> payloads = new ArrayList<>();
    List<Queue<Parcel>> senders = new ArrayList<>();
    for (int length : List.of(pieces * Pieces.MAX_BYTES + odd, 2 * Pieces.MAX_BYTES + 7, 10)) {
      byte[] payload = new byte[length];
      random.nextBytes(payload);
      payloads.add(payload);
      senders.add(
          new ArrayDeque<>(
              Pieces.of(new Parcel(0, senders.size(), Parcel.EVERY_TASK, 5, payload))));
    }

    Pieces receiver = new Pieces();
    while (!senders.isEmpty()) {
      Queue<Parcel> sender = senders.get(random.nextInt(senders.size()));
      var wire = ByteStreams.newDataOutput();
      sender.remove().writeTo(wire);
      Parcel piece = Parcel.readFrom(ByteStreams.newDataInput(wire.toByteArray()));

      assertThat(piece.payload().length).isLessThanOrEqualTo(Pieces.MAX_BYTES);
      for (int task = 1; task <= 2; task++) {
        assertThat(receiver.join(piece, task))
            .isEqualTo(sender.isEmpty() ? payloads.get(piece.sender()) : null);
      }
      senders.removeIf(Queue::isEmpty);
    }
  }
}
