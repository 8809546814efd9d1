package dev.landfall.internal.executor;

import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.utils.Utils;

/**
 * Makes a Kafka spout start at its commits, although it was built to ignore them on a fresh submit.
 * The connectors' classes are the user's, so it knows them only by name.
 */
public final class KafkaResume {
  /** Is true for all of a topology's spouts, or lists their ids. */
  public static final String SETTING = "landfall.kafka.resume";

  private static final String RESUMING = "UNCOMMITTED_";

  /** The switch of the old storm-kafka, under its two names. */
  private static final Set<String> OLD_SWITCHES = Set.of("ignoreZkOffsets", "forceFromStart");

  private static final long OLD_LATEST = -1;

  /** Where a spout starts. */
  public enum Position {
    EARLIEST,
    LATEST,
    TIMESTAMP
  }

  /** A start that ignores the commits, with the connector's setting that causes it. */
  public record Start(Position position, String setting) {}

  private KafkaResume() {}

  public static boolean isWanted(Map<String, Object> conf, String component) {
    Object value = conf.get(SETTING);
    return value instanceof List<?> ids
        ? ids.contains(component)
        : Boolean.parseBoolean(String.valueOf(value)) || component.equals(value);
  }

  /**
   * Is empty unless {@code part}, one of the objects within a spout, makes it ignore its commits.
   */
  public static Optional<Start> ignoredCommits(Object part) {
    if (part instanceof Enum<?> strategy) {
      return strategy
                  .getDeclaringClass()
                  .getName()
                  .matches("org\\.apache\\.storm\\.kafka\\..*FirstPollOffsetStrategy")
              && !strategy.name().startsWith(RESUMING)
          ? Optional.of(
              new Start(
                  Position.valueOf(strategy.name()), "the offset strategy " + strategy.name()))
          : Optional.empty();
    }
    try {
      for (Field each : oldSwitches(part)) {
        if (each.getBoolean(part)) {
          boolean isLatest =
              part.getClass().getField("startOffsetTime").getLong(part) == OLD_LATEST;
          return Optional.of(
              new Start(isLatest ? Position.LATEST : Position.EARLIEST, each.getName()));
        }
      }
      return Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("These fields of storm-kafka are public", e);
    }
  }

  /** Returns a copy of the component that resumes. */
  static Object applyTo(Object component) {
    return Utils.javaDeserialize(
        ObjectGraph.serialize(component, KafkaResume::resuming), Object.class);
  }

  private static Object resuming(Object part) {
    try {
      if (part instanceof Enum<?> strategy && ignoredCommits(part).isPresent()) {
        return strategy.getDeclaringClass().getField(RESUMING + strategy.name()).get(null);
      }
      for (Field each : oldSwitches(part)) {
        each.setBoolean(part, false);
      }
      return part;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Each of Storm's Kafka connectors can resume", e);
    }
  }

  private static List<Field> oldSwitches(Object part) {
    return Stream.<Class<?>>iterate(part.getClass(), Objects::nonNull, Class::getSuperclass)
        .filter(type -> type.getName().endsWith("storm.kafka.KafkaConfig"))
        .flatMap(type -> Stream.of(type.getFields()))
        .filter(field -> OLD_SWITCHES.contains(field.getName()))
        .toList();
  }
}
