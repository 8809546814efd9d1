package dev.landfall.beam.internal.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.internal.transport.BatchRecord;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class SocketChannelTest {
  private static final int EXECUTOR = 1;

  private final Queue<Long> received = new ConcurrentLinkedQueue<>();
  private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
  private SocketSettings settings;
  private SocketChannel receiver;
  private SocketChannel sender;

  @BeforeEach
  void open(@TempDir Path folder) {
    settings =
        new SocketSettings(
            "127.0.0.1", "127.0.0.1", folder.resolve("run").toString(), SocketSettings.newSecret());
    receiver = listen();
    sender = new SocketChannel(settings, record -> {}, failures::add);
  }

  @AfterEach
  void close() throws IOException {
    sender.close();
    receiver.close();
  }

  @Test
  void aSenderFollowsAnExecutorThatHasMoved() throws IOException {
    sender.send(EXECUTOR, record(0));
    await().until(() -> received.size() == 1);

    receiver.close();
    LongStream.range(1, 1000).forEach(handle -> sender.send(EXECUTOR, record(handle)));
    receiver = listen();

    await().until(() -> received.contains(999L));
    assertThat(received.stream().distinct()).isEqualTo(LongStream.range(0, 1000).boxed().toList());
    assertThat(failures).isEmpty();
  }

  @Test
  void aJvmThatEndsLateLeavesItsSuccessorsAddress() throws IOException {
    SocketChannel stale = receiver;
    receiver = listen();
    stale.close();
    sender.send(EXECUTOR, record(7));

    await().untilAsserted(() -> assertThat(received).containsExactly(7L));
  }

  @Test
  void aRoundThatIsRepeatedOnANewConnectionArrivesOnce() throws IOException {
    assertThat(sendRound(settings.secret(), 2, 0)).isEqualTo(1);
    assertThat(sendRound(settings.secret(), 3, 0)).isEqualTo(1);

    assertThat(received).containsExactly(0L, 1L, 2L);
  }

  @Test
  void nothingIsTakenWithoutTheSecret() throws IOException {
    assertThat(sendRound(SocketSettings.newSecret(), 1, 0)).isEqualTo(-1);

    assertThat(received).isEmpty();
    assertThat(settings.toString()).doesNotContain(settings.secret());
  }

  @Test
  void aFrameOverTheLimitIsRefusedAtBothEnds() throws IOException {
    assertThat(sendRound(settings.secret(), 1, SocketChannel.MAX_FRAME_BYTES + 1)).isEqualTo(-1);
    sender.send(EXECUTOR, new BatchRecord(0, 0, 1, 0, new byte[SocketChannel.MAX_FRAME_BYTES + 1]));

    assertThat(received).isEmpty();
    assertThat(failures)
        .singleElement()
        .asString()
        .contains("over the limit", "Send smaller tuples");
  }

  private SocketChannel listen() {
    var channel =
        new SocketChannel(settings, record -> received.add(record.handle()), failures::add);
    channel.announce(EXECUTOR);
    return channel;
  }

  private static BatchRecord record(long handle) {
    return new BatchRecord(0, 0, 1, handle, new byte[3]);
  }

  /** Sends frames that have no payload but claim one, and returns the answer; -1 for a hang-up. */
  private int sendRound(String secret, int frames, int claimedBytes) throws IOException {
    try (Socket socket = new Socket()) {
      socket.connect(new Rendezvous(Path.of(settings.rendezvous())).find(EXECUTOR));
      socket.setSoTimeout(60_000); // No interrupt ends a read.
      var out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
      out.writeBytes(secret);
      out.writeLong(42);
      out.writeInt(frames);
      for (long number = 0; number < frames; number++) {
        out.writeLong(number);
        out.write(new byte[3 * Integer.BYTES]);
        out.writeLong(number);
        out.writeInt(claimedBytes);
        out.write(new byte[2 * Integer.BYTES]); // No chunks come before or after.
      }
      out.flush();
      return socket.getInputStream().read();
    }
  }
}
