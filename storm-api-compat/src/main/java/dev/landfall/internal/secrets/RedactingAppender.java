package dev.landfall.internal.secrets;

import java.util.HashSet;
import java.util.Set;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.AppenderRef;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.config.Property;
import org.apache.logging.log4j.core.filter.Filterable;
import org.apache.logging.log4j.core.impl.Log4jLogEvent;
import org.apache.logging.log4j.message.SimpleMessage;
import org.apache.storm.shade.com.google.common.base.Throwables;

/**
 * Stands before one of Log4j's appenders, and applies the {@link Redaction} to messages and stack
 * traces.
 */
public final class RedactingAppender extends AbstractAppender {
  private final Appender target;

  private RedactingAppender(Appender target) {
    super(target.getName(), null, null, true, Property.EMPTY_ARRAY);
    this.target = target;
  }

  /**
   * Covers each appender of this JVM, the user's too, also after Log4j has read its settings again.
   */
  public static void install() {
    if (LogManager.getContext(false) instanceof LoggerContext context) {
      cover(context.getConfiguration());
      context.addPropertyChangeListener(change -> cover(context.getConfiguration()));
    }
  }

  private static synchronized void cover(
      org.apache.logging.log4j.core.config.Configuration settings) {
    Set<LoggerConfig> loggers = new HashSet<>(settings.getLoggers().values());
    loggers.add(settings.getRootLogger());
    for (LoggerConfig logger : loggers) {
      for (AppenderRef ref : logger.getAppenderRefs()) {
        Appender present = logger.getAppenders().get(ref.getRef());
        if (present != null && !(present instanceof RedactingAppender)) {
          RedactingAppender cover = new RedactingAppender(present);
          cover.start();
          logger.removeAppender(ref.getRef());
          logger.addAppender(cover, ref.getLevel(), ref.getFilter());
        }
      }
    }
  }

  @Override
  public void append(LogEvent event) {
    if (!(target instanceof Filterable filtering && filtering.isFiltered(event))) {
      target.append(Redaction.hasSecrets() ? redacted(event) : event);
    }
  }

  /**
   * An exception's message cannot be changed, so a trace with a secret becomes part of the text.
   */
  private static LogEvent redacted(LogEvent event) {
    Throwable thrown = event.getThrown();
    String text =
        event.getMessage().getFormattedMessage()
            + (thrown == null
                ? ""
                : System.lineSeparator()
                    + Throwables.getStackTraceAsString(thrown).stripTrailing());
    String clean = Redaction.apply(text);
    return clean.equals(text)
        ? event
        : Log4jLogEvent.newBuilder()
            .setLoggerName(event.getLoggerName())
            .setLevel(event.getLevel())
            .setMarker(event.getMarker())
            .setInstant(event.getInstant())
            .setThreadName(event.getThreadName())
            .setMessage(new SimpleMessage(clean))
            .build();
  }
}
