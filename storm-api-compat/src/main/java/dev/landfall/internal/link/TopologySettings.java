package dev.landfall.internal.link;

import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.LogLevel;
import org.apache.storm.generated.LogLevelAction;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;

/**
 * What commands have changed in a running topology.
 *
 * @param version rises with each change, so that the latest wins wherever two meet
 * @param credentials those that were uploaded
 * @param logLevels by logger, with the time at which a level ends
 */
public record TopologySettings(
    long version, Map<String, String> credentials, Map<String, LogLevel> logLevels)
    implements Serializable {
  public static final TopologySettings AS_SUBMITTED = new TopologySettings(0, Map.of(), Map.of());

  public TopologySettings orLater(TopologySettings other) {
    return other.version > version ? other : this;
  }

  public TopologySettings withCredentials(Map<String, String> uploaded) {
    return new TopologySettings(nextVersion(), Utils.merge(credentials, uploaded), logLevels);
  }

  /** A timeout counts from now, unless the level has its end already. */
  public TopologySettings withLogLevels(LogConfig changes) {
    Map<String, LogLevel> levels = new HashMap<>(logLevels);
    requireNonNullElse(changes.get_named_logger_level(), Map.<String, LogLevel>of())
        .forEach(
            (logger, change) -> {
              if (change.get_action() == LogLevelAction.REMOVE) {
                levels.remove(logger);
              } else if (change.get_action() == LogLevelAction.UPDATE) {
                LogLevel level = change.deepCopy();
                if (level.get_reset_log_level_timeout_secs() > 0
                    && !level.is_set_reset_log_level_timeout_epoch()) {
                  level.set_reset_log_level_timeout_epoch(
                      Time.currentTimeMillis() + 1000L * level.get_reset_log_level_timeout_secs());
                }
                levels.put(logger, level);
              }
            });
    return new TopologySettings(nextVersion(), credentials, levels);
  }

  /** Returns the levels that have not timed out. */
  public Map<String, LogLevel> presentLogLevels() {
    Map<String, LogLevel> present = new HashMap<>(logLevels);
    present
        .values()
        .removeIf(
            level ->
                level.is_set_reset_log_level_timeout_epoch()
                    && level.get_reset_log_level_timeout_epoch() <= Time.currentTimeMillis());
    return present;
  }

  /** Flink logs an event that it could not deliver. */
  @Override
  public String toString() {
    return "TopologySettings[version=" + version + "]";
  }

  /**
   * It follows the clock, since a master that has failed over may not know the last version yet.
   */
  private long nextVersion() {
    return Math.max(version + 1, Time.currentTimeMillis());
  }
}
