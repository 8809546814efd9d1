package dev.landfall.internal.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.internal.transport.Chunks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class ConnectionTest {
  private SocketChannel raw;
  private Connection sender;
  private Connection receiver;

  @BeforeEach
  void connect(@TempDir Path folder) throws IOException {
    try (ServerSocketChannel server = Connection.listen(folder.resolve("s"))) {
      raw = SocketChannel.open(server.getLocalAddress());
      sender = new Connection(raw);
      receiver = new Connection(server.accept());
    }
  }

  @AfterEach
  void close() throws IOException {
    sender.close();
    receiver.close();
  }

  @Test
  void aLargeMessageArrivesWholeWhileTheSenderAlsoReads() throws Exception {
    byte[] payload = new byte[Chunks.MAX_BYTES];
    new Random(1).nextBytes(payload);
    FutureTask<String> answer = new FutureTask<>(() -> sender.readMessage(String.class));
    new Thread(answer).start();
    FutureTask<byte[]> arrived = new FutureTask<>(() -> receiver.readMessage(byte[].class));
    new Thread(arrived).start();

    sender.sendMessage(payload);

    assertThat(arrived.get()).isEqualTo(payload);
    receiver.sendMessage("done");
    assertThat(answer.get()).isEqualTo("done");
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, Chunks.MAX_BYTES + 1, Integer.MAX_VALUE})
  void aRecordOfAnImpossibleSizeIsRefusedBeforeItsBytesCome(int size) throws IOException {
    raw.write(ByteBuffer.allocate(25).putInt(21, size));

    assertThatThrownBy(new RecordReceiver(receiver)::read)
        .hasMessageContaining("claims " + size + " bytes");
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, Integer.MAX_VALUE})
  void soIsAMessage(int size) throws IOException {
    raw.write(ByteBuffer.allocate(4).putInt(0, size));

    assertThatThrownBy(() -> receiver.readMessage(String.class))
        .hasMessageContaining("claims " + size + " bytes");
  }
}
