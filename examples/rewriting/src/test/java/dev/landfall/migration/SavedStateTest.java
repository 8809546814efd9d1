package dev.landfall.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.landfall.RunningTopology;
import dev.landfall.examples.StatefulWordCount;
import dev.landfall.flink.FlinkTopologies;
import dev.landfall.flink.StormSavepoint;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.redis.state.RedisKeyValueStateProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The savepoint is of version 1. {@code landfall kill --savepoint} wrote it on a cluster, from
 * {@link StatefulWordCount}. Every later release must open it, so it is never written again.
 */
@Timeout(120)
class SavedStateTest {
  private static final String SAVEPOINT =
      Path.of("src/test/resources/savepoint-1").toAbsolutePath().toString();

  private final PrintStream standardOut = System.out;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  @BeforeEach
  void capture() {
    System.setOut(new PrintStream(out, true, UTF_8));
  }

  @AfterEach
  void restore() {
    System.setOut(standardOut);
  }

  @Test
  void theNativeProgramAddsToTheOldCounts() throws Exception {
    WithOldCounts.main(new String[] {SAVEPOINT});

    Map<String, String> last = new HashMap<>();
    out.toString(UTF_8)
        .lines()
        .filter(line -> line.startsWith("task "))
        .map(line -> line.split(" ", -1))
        .forEach(words -> last.put(words[2], words[3]));
    assertThat(last)
        .containsEntry("the", "10")
        .containsEntry("seven", "4")
        .containsEntry("storm", "1");
  }

  @Test
  @Tag("full")
  void theTopologyFindsItsCountsInRedis(@TempDir Path folder) throws Exception {
    int port;
    try (var socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    Path log = folder.resolve("log");
    Process redis =
        new ProcessBuilder("redis-server", "--bind", "127.0.0.1", "--port", "" + port, "--save", "")
            .redirectOutput(log.toFile())
            .start();
    try {
      await().until(() -> Files.readString(log).contains("Ready to accept"));
      String config =
          "{\"jedisPoolConfig\": {\"host\": \"127.0.0.1\", \"port\": %d, \"timeout\": 60000}}"
              .formatted(port);

      BackToStorm.main(new String[] {SAVEPOINT, config});

      try (RunningTopology unused =
          FlinkTopologies.submit(
              OnFlink.environment(),
              "word-count",
              Map.of(
                  Config.TOPOLOGY_WORKERS,
                  2, // As it was saved, so that the task ids are the same.
                  Config.TOPOLOGY_STATE_PROVIDER,
                  RedisKeyValueStateProvider.class.getName(),
                  Config.TOPOLOGY_STATE_PROVIDER_CONFIG,
                  config),
              StatefulWordCount.topology())) {
        await()
            .untilAsserted(
                () ->
                    assertThat(out.toString(UTF_8).lines())
                        .filteredOn(line -> line.startsWith("found "))
                        .hasSize(16)
                        .contains("found the 6", "found seven 2"));
      }
    } finally {
      redis.destroyForcibly().waitFor();
    }
  }

  @Test
  void aWrongRequestOrFileGetsOneMessage(@TempDir Path folder) throws Exception {
    assertThatThrownBy(() -> StormSavepoint.at(SAVEPOINT).taskIds("cuont"))
        .hasMessageContaining("Choose among [count]");
    assertThatThrownBy(() -> StormSavepoint.at(folder.toString()))
        .hasMessageContaining("There is no savepoint at");

    byte[] whole = Files.readAllBytes(Path.of(SAVEPOINT, "_metadata"));
    Path checkpoint = Files.createDirectory(folder.resolve("chk-7"));
    for (byte[] wrong :
        List.of(
            Arrays.copyOf(whole, whole.length / 2),
            new byte[0],
            "not a savepoint".getBytes(UTF_8))) {
      Files.write(checkpoint.resolve("_metadata"), wrong);
      assertThatThrownBy(() -> StormSavepoint.at(checkpoint.toString()))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("cut or damaged");
    }
    assertThatThrownBy(() -> StormSavepoint.at(folder.toString())).hasMessageEndingWith("chk-7.");
    String foreign =
        Path.of("../../tools/flink-cluster/src/test/resources/savepoints/flink-pinned-1")
            .toAbsolutePath()
            .toString();
    assertThatThrownBy(() -> StormSavepoint.at(foreign))
        .hasMessageContaining("has no state of a Storm topology");
  }
}
