package dev.landfall.conformance.internal.oracle;

import java.util.stream.Stream;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.Marker;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.filter.AbstractFilter;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a race of Storm's from ending the oracle. A worker's timer that fires while the worker
 * shuts down finds itself closed, and exits the process, which in local mode holds all topologies.
 *
 * <p>From version 24 on, Java has no way to refuse an exit. But {@link Utils#exitProcess} logs
 * before it exits, and Log4j asks a configuration's filter on the calling thread, whatever the
 * level. So this filter throws there, which ends only the timer's thread.
 */
final class TimerGuard extends AbstractFilter {
  private TimerGuard() {}

  /** The guard outlasts a program that configures Log4j again. */
  static void install() {
    LoggerContext logging = LoggerContext.getContext(false);
    TimerGuard guard = new TimerGuard();
    logging.addPropertyChangeListener(change -> guard.addOnceTo(logging.getConfiguration()));
    guard.addOnceTo(logging.getConfiguration());
  }

  private void addOnceTo(Configuration configuration) {
    configuration.removeFilter(this);
    configuration.addFilter(this);
  }

  @Override
  public Result filter(
      Logger logger,
      Level level,
      @Nullable Marker marker,
      @Nullable Object message,
      @Nullable Throwable thrown) {
    if (thrown != null
        && logger.getName().equals(Utils.class.getName())
        && Stream.of(thrown.getStackTrace())
            .anyMatch(frame -> frame.getMethodName().contains("mkHaltingTimer"))) {
      throw new IllegalStateException("A worker's timer ends only itself");
    }
    return Result.NEUTRAL;
  }
}
