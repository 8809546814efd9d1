package dev.landfall.internal.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.internal.transport.BatchRecord;
import dev.landfall.internal.transport.Chunks;
import dev.landfall.internal.worker.Folders;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class RecordSenderTest {
  private final Queue<BatchRecord> queue = new ConcurrentLinkedQueue<>();
  private Connection near;
  private Connection far;
  private RecordSender sender;
  private RecordReceiver receiver;
  @TempDir Path folder;

  @BeforeEach
  void connect() throws IOException {
    try (ServerSocketChannel server = Connection.listen(folder.resolve("s"))) {
      near = Connection.to(folder.resolve("s"));
      far = new Connection(server.accept());
    }
    sender = new RecordSender(near, queue::poll);
    receiver = new RecordReceiver(far);
  }

  @AfterEach
  void close() throws IOException {
    near.close();
    far.close();
    receiver.close();
  }

  private void send(long number, int bytes) {
    byte[] payload = new byte[bytes];
    Arrays.fill(payload, (byte) number);
    queue.add(new BatchRecord(0, 0, 1, number, payload));
    sender.signal();
  }

  private Future<Object> startLinksThread() {
    FutureTask<Object> run =
        new FutureTask<>(
            () -> {
              sender.run();
              return null;
            });
    Daemons.start("link", run);
    return run;
  }

  @Test
  void aSmallRecordLeavesOnTheCallersThreadThoughThatIsInterrupted() throws IOException {
    Thread.currentThread().interrupt();
    send(7, 100);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(receiver.read().handle()).isEqualTo(7);
  }

  @Test
  void aReaderThatLagsHoldsNoCallerUpAndGetsAllInOrder() throws IOException {
    Random random = new Random(1);
    // The small ones that come first are more than the socket takes.
    int[] sizes =
        IntStream.range(0, 4000)
            .map(i -> random.nextInt(i > 1000 && i % 7 == 0 ? 50_000 : 3000))
            .toArray();
    for (int i = 0; i < 1000; i++) {
      send(i, sizes[i]);
    }
    Future<Object> run = startLinksThread();

    for (int i = 0; i < sizes.length; i++) {
      if (i >= 1000 && i % 10 == 0) {
        IntStream.range(i, i + 10).forEach(next -> send(next, sizes[next]));
      }
      BatchRecord record = receiver.read();
      byte[] expected = new byte[sizes[i]];
      Arrays.fill(expected, (byte) i);
      assertThat(record.handle()).isEqualTo(i);
      assertThat(record.payload()).isEqualTo(expected);
    }
    run.cancel(true);
  }

  @Test
  void aLinkThatBreaksUnderACallerEndsTheLinksThread() throws IOException {
    far.close();
    send(1, 100);

    assertThatThrownBy(startLinksThread()::get).hasCauseInstanceOf(IOException.class);
  }

  @Test
  void aClosedLinkLeavesTheRecordsToTheNextOne() throws IOException {
    near.close();
    send(1, 100);

    assertThat(queue).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void largeRecordsArriveInChunksAndInOrderWithOrWithoutAFolderForTheRing(boolean hasFolder)
      throws IOException {
    if (!hasFolder) {
      Folders.remove(folder);
    }
    Random random = new Random(2);
    Future<Object> run = startLinksThread();

    // Some bursts are more than the ring takes, and over time records cross its end at any byte.
    for (int burst = 0; burst < 40; burst++) {
      List<BatchRecord> records = new ArrayList<>();
      for (int i = random.nextInt(6); i >= 0; i--) {
        byte[] payload =
            new byte[random.nextInt(random.nextBoolean() ? 20_000 : SharedRing.CAPACITY)];
        random.nextBytes(payload);
        records.add(new BatchRecord(1, 2, 3, random.nextLong(), payload));
        queue.add(records.get(records.size() - 1));
        sender.signal();
      }
      for (BatchRecord record : records) {
        assertArrives(record);
      }
    }
    run.cancel(true);
  }

  @Test
  void behindAFullRingTheSocketTakesOverAndShowsAReaderThatHasGone() throws IOException {
    Future<Object> run = startLinksThread();
    send(1, 3 * SharedRing.CAPACITY);
    assertThat(receiver.read().bytesToCome()).isPositive();
    Frame frame;
    do {
      frame = Frame.readFrom(far.in());
    } while (frame == Frame.RECORD_IN_RING);
    assertThat(frame).isEqualTo(Frame.RECORD);

    far.close();

    assertThatThrownBy(run::get).hasCauseInstanceOf(IOException.class);
  }

  @Test
  void whileTheReaderKeepsUpTheSocketOnlyAnnouncesLargeRecords() throws IOException {
    Thread link = openRing();
    for (int sent = 0; sent < SharedRing.CAPACITY; sent += Chunks.MAX_BYTES) {
      send(1, Chunks.MAX_BYTES);
      assertThat(receiver.read().handle()).isEqualTo(1);
    }

    send(2, Chunks.MAX_BYTES + 100_000);

    assertThat(Frame.readFrom(far.in())).isEqualTo(Frame.RECORD_IN_RING);
    assertThat(Frame.readFrom(far.in())).isEqualTo(Frame.RECORD_IN_RING);
    link.interrupt();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aLinkThatHasEndedLeavesNeitherAFileNorMappedMemory() throws Exception {
    Thread link = openRing();
    Path maps = Path.of("/proc/self/maps");
    assertThat(Files.readAllLines(maps)).filteredOn(line -> line.contains(folder + "/")).hasSize(2);
    assertThat(folder.toFile().list()).containsExactly("s");

    link.interrupt();
    link.join();
    receiver.close();

    assertThat(Files.readAllLines(maps)).noneMatch(line -> line.contains(folder + "/"));
    send(1, 100_000); // A late caller must not write to the memory that has gone.
  }

  private Thread openRing() throws IOException {
    Thread link =
        Daemons.start(
            "link",
            new FutureTask<>(
                () -> {
                  sender.run();
                  return null;
                }));
    send(1, Chunks.MAX_BYTES);
    assertThat(receiver.read().payload()).hasSize(Chunks.MAX_BYTES);
    return link;
  }

  private void assertArrives(BatchRecord record) throws IOException {
    for (BatchRecord expected : Chunks.of(record)) {
      BatchRecord chunk = receiver.read();
      assertThat(chunk)
          .extracting("handle", "bytesBefore", "bytesToCome")
          .containsExactly(expected.handle(), expected.bytesBefore(), expected.bytesToCome());
      assertThat(Arrays.mismatch(chunk.payload(), expected.payload())).isNegative();
    }
  }
}
