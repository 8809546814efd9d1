package dev.landfall.internal.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.internal.health.TaskActivity;
import dev.landfall.internal.link.ControlMessage.NimbusCall;
import dev.landfall.internal.metrics.Incidents;
import dev.landfall.internal.metrics.MetricsSnapshot;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.routing.Load;
import dev.landfall.internal.worker.WorkerAddress;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.LogLevel;
import org.apache.storm.generated.LogLevelAction;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MessageCodecTest {
  private static final RunStats.Snapshot STATS =
      new RunStats.Snapshot(
          Map.of(1, new long[] {Long.MIN_VALUE, 0, 7}, 2, new long[0]),
          Map.of("zähler", List.of(new ErrorInfo("It broke", 12))),
          new Incidents(Map.of("zähler", 3L), Map.of()));

  static Stream<ControlMessage> messages() {
    LogLevel level = new LogLevel(LogLevelAction.UPDATE);
    level.set_target_log_level("DEBUG");
    return Stream.of(
        new ControlMessage.Ping(),
        new ControlMessage.Directive(
            true,
            2,
            false,
            Map.of("a", Long.MAX_VALUE),
            List.of(
                new WorkerState(new WorkerAddress("b", 6701), 1),
                new WorkerState(new WorkerAddress("a", 6700), -1))),
        new ControlMessage.Settings(
            new TopologySettings(5, Map.of("token", "🔑".repeat(70_000)), Map.of("", level)),
            Map.of()),
        new ControlMessage.Loads(Map.of(3, new Load(0.25, 0.5))),
        new ControlMessage.Stop(Duration.ofMillis(1500)),
        new ControlMessage.Heartbeat(
            1,
            STATS,
            Map.of(1, Load.UNKNOWN),
            false,
            true,
            List.of(new TaskActivity(1, Map.of("words", 1.5), 2, 3, 4, 5, 0.6, 0.7))),
        new ControlMessage.Metrics(Map.of()),
        new ControlMessage.Crash("", STATS),
        new NimbusCall(9, NimbusCall.Subject.BLOBS, new byte[] {-1, 0, 1}),
        new ControlMessage.NimbusReply(9, new byte[0], null),
        new ControlMessage.NimbusReply(9, new byte[0], "No such blob"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("messages")
  void aControlMessageArrivesAsItWasSent(ControlMessage message) {
    assertThat(copy(ControlMessage.class, message))
        .hasSameClassAs(message)
        .usingRecursiveComparison()
        .isEqualTo(message);
  }

  @Test
  void thoseAreAllKindsOfMessage() {
    assertThat(messages().<Class<?>>map(Object::getClass))
        .contains(ControlMessage.class.getPermittedSubclasses());
  }

  @Test
  void aMetricKeepsTheClassOfItsNumber() {
    for (Number value :
        List.<Number>of(1L, 1, Double.NaN, 0.1f, (short) 1, new BigDecimal("1.10"))) {
      var message = new ControlMessage.Metrics(Map.of(new MetricsSnapshot.Key("a", 1, "b"), value));

      assertThat(copy(ControlMessage.class, message)).isEqualTo(message);
    }
  }

  @Test
  void theSerialFormIsReadAsTheMessage() {
    Load load = new Load(0.1, 0.2);

    byte[] bytes = Utils.javaSerialize(MessageCodec.serialForm(Load.class, load));

    assertThat(Utils.javaDeserialize(bytes, Load.class)).isEqualTo(load);
  }

  @Test
  void aTypeThatItCannotEncodeIsRefusedEvenWithoutAValue() {
    record Tasks(Set<Integer> ids) {}

    assertThatThrownBy(() -> MessageCodec.encode(Tasks.class, new Tasks(null)))
        .hasMessage("A message cannot hold a java.util.Set<java.lang.Integer>");
  }

  private static <T> T copy(Class<T> type, T message) {
    return MessageCodec.decode(type, MessageCodec.encode(type, message));
  }
}
