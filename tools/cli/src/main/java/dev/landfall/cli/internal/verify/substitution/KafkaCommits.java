package dev.landfall.cli.internal.verify.substitution;

import dev.landfall.internal.launch.Engine;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which Storm's Kafka spouts commit without an ack. Their classes are the user's. */
final class KafkaCommits {
  /** The periods after which a spout may commit, in storm-kafka-client and the old storm-kafka. */
  private static final Map<String, List<String>> PERIODS =
      Map.of(
          "org.apache.storm.kafka.spout.KafkaSpoutConfig",
          List.of("offsetCommitPeriodMs", "partitionRefreshPeriodMs"),
          "org.apache.storm.kafka.SpoutConfig",
          List.of("stateUpdateIntervalMs"),
          "storm.kafka.SpoutConfig",
          List.of("stateUpdateIntervalMs"));

  /**
   * The subscriptions of storm-kafka-client 1 that join a consumer group. Their subclasses assign
   * partitions by hand, and are harmless.
   */
  private static final Set<String> GROUP_SUBSCRIPTIONS =
      Set.of(
          "org.apache.storm.kafka.spout.NamedSubscription",
          "org.apache.storm.kafka.spout.PatternSubscription");

  private KafkaCommits() {}

  /** Returns the setting by which reading alone moves the consumer group's offsets. */
  static Optional<String> onRead(List<Object> objects) {
    for (Object object : objects) {
      if (object instanceof Enum<?> value
          && value.getDeclaringClass().getSimpleName().equals("ProcessingGuarantee")
          && !value.name().equals("AT_LEAST_ONCE")) {
        return Optional.of("ProcessingGuarantee." + value.name());
      }
      if (object instanceof Map<?, ?> settings
          && settings.entrySet().stream().anyMatch(KafkaCommits::isAutoCommit)) {
        return Optional.of("enable.auto.commit");
      }
    }
    return Optional.empty();
  }

  /**
   * Returns the subscription by which the spout joins its group, whose rebalances it commits at.
   */
  static Optional<String> onRebalance(List<Object> objects) {
    return objects.stream()
        .map(Object::getClass)
        .filter(type -> GROUP_SUBSCRIPTIONS.contains(type.getName()))
        .map(Class::getSimpleName)
        .findFirst();
  }

  /**
   * Keeps a Kafka spout from committing while it is recorded. It counts a record that it filters
   * out as acked, and would commit that record at its commit period, or when it finds that its
   * partitions have changed.
   */
  static void stopTimers(Object object) {
    hierarchy(object)
        .flatMap(type -> PERIODS.getOrDefault(type.getName(), List.of()).stream())
        .forEach(period -> set(object, period, Long.MAX_VALUE / 2));
  }

  /**
   * Points the old storm-kafka spout at the trial's own ZooKeeper, which it uses if it names none.
   * It stores an offset whenever a partition's leader changes, and no setting stops that.
   */
  static void forgetZooKeeper(Object object) {
    if (hierarchy(object).anyMatch(type -> type.getName().endsWith("storm.kafka.SpoutConfig"))) {
      set(object, "zkServers", null);
      set(object, "zkPort", null);
    }
  }

  private static void set(Object config, String name, @Nullable Object value) {
    try {
      Field setting =
          hierarchy(config)
              .flatMap(type -> Stream.of(type.getDeclaredFields()))
              .filter(field -> field.getName().equals(name))
              .findFirst()
              .orElseThrow(NoSuchFieldException::new);
      setting.setAccessible(true);
      setting.set(config, value);
    } catch (ReflectiveOperationException e) {
      throw new Engine.Refusal(
          "%s has no %s, so its commits cannot be stopped. Record with a later connector of Storm's own, and give this build --replay."
              .formatted(config.getClass().getName(), name));
    }
  }

  private static Stream<Class<?>> hierarchy(Object object) {
    return Stream.<Class<?>>iterate(object.getClass(), type -> type != null, Class::getSuperclass);
  }

  private static boolean isAutoCommit(Map.Entry<?, ?> setting) {
    return "enable.auto.commit".equals(setting.getKey())
        && Boolean.parseBoolean(String.valueOf(setting.getValue()));
  }
}
