package dev.landfall.internal.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.internal.transport.BatchRecord;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.Arrays;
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
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class RecordSenderTest {
  private final Queue<BatchRecord> queue = new ConcurrentLinkedQueue<>();
  private Connection near;
  private Connection far;
  private RecordSender sender;

  @BeforeEach
  void connect(@TempDir Path folder) throws IOException {
    try (ServerSocketChannel server = Connection.listen(folder.resolve("s"))) {
      near = Connection.to(folder.resolve("s"));
      far = new Connection(server.accept());
    }
    sender = new RecordSender(near, queue::poll);
  }

  @AfterEach
  void close() throws IOException {
    near.close();
    far.close();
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
    assertThat(far.readRecord().handle()).isEqualTo(7);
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
      BatchRecord record = far.readRecord();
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
}
