package dev.landfall.cli.internal.verify.cast;

import dev.landfall.internal.launch.Engine;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The ways in which Storm's Kafka spouts commit without an ack. Their classes are the user's. */
final class KafkaCommits {
  /** The field with the time between commits, in storm-kafka-client and in the old storm-kafka. */
  private static final Map<String, String> PERIODS =
      Map.of(
          "org.apache.storm.kafka.spout.KafkaSpoutConfig", "offsetCommitPeriodMs",
          "org.apache.storm.kafka.SpoutConfig", "stateUpdateIntervalMs",
          "storm.kafka.SpoutConfig", "stateUpdateIntervalMs");

  private KafkaCommits() {}

  /** Returns the setting by which reading alone moves the consumer group's offsets. */
  static Optional<String> onRead(List<Object> parts) {
    for (Object part : parts) {
      if (part instanceof Enum<?> value
          && value.getDeclaringClass().getSimpleName().equals("ProcessingGuarantee")
          && !value.name().equals("AT_LEAST_ONCE")) {
        return Optional.of("ProcessingGuarantee." + value.name());
      }
      if (part instanceof Map<?, ?> settings
          && settings.entrySet().stream().anyMatch(KafkaCommits::isAutoCommit)) {
        return Optional.of("enable.auto.commit");
      }
    }
    return Optional.empty();
  }

  /**
   * A record that the spout itself filters out counts as acked, and its timer would commit that.
   */
  static void stopTimer(Object part) {
    for (Class<?> type = part.getClass(); type != null; type = type.getSuperclass()) {
      String name = PERIODS.get(type.getName());
      if (name != null) {
        try {
          Field period = type.getDeclaredField(name);
          period.setAccessible(true);
          period.setLong(part, Long.MAX_VALUE / 2);
        } catch (ReflectiveOperationException e) {
          throw new Engine.Refusal(
              "%s has no %s, so its commits cannot be stopped. Record with Storm's own connector."
                  .formatted(type.getName(), name));
        }
      }
    }
  }

  private static boolean isAutoCommit(Map.Entry<?, ?> setting) {
    return "enable.auto.commit".equals(setting.getKey())
        && Boolean.parseBoolean(String.valueOf(setting.getValue()));
  }
}
