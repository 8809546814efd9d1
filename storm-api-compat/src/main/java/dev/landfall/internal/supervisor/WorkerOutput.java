package dev.landfall.internal.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes what a worker process prints to the TaskManager's log, and keeps its last lines. Thread
 * safe.
 */
final class WorkerOutput {
  private static final Logger LOG = LoggerFactory.getLogger("dev.landfall.worker");

  /** A longer line is cut up, so that no worker can fill the TaskManager's heap. */
  private static final int MAX_LINE_CHARS = 16 * 1024;

  private static final int LINES_KEPT = 10;
  private static final Pattern LOGGED =
      Pattern.compile("(FATAL|ERROR|WARN|INFO|DEBUG|TRACE) (\\[.*)");
  private static final Pattern OF_TRACE =
      Pattern.compile("\\s.*|Caused by: .*|[\\w.$]+(Exception|Error)\\b.*");

  private final String name;
  private final Deque<String> lastLines = new ArrayDeque<>();
  private String level = "INFO";

  WorkerOutput(String name) {
    this.name = name;
  }

  /** Returns when all processes that share the output have ended. */
  void copy(InputStream output) {
    StringBuilder line = new StringBuilder();
    try (Reader in = new BufferedReader(new InputStreamReader(output, UTF_8))) {
      for (int next = in.read(); next >= 0; next = in.read()) {
        if (next != '\n') {
          line.append((char) next);
        }
        if (next == '\n' || line.length() == MAX_LINE_CHARS) {
          log(line.toString());
          line.setLength(0);
        }
      }
    } catch (IOException e) {
      LOG.debug("[{}] Its output has ended", name, e);
    }
    if (!line.isEmpty()) {
      log(line.toString());
    }
  }

  synchronized String lastLines() {
    return String.join("\n", lastLines);
  }

  /** The lines of a stack trace have the level of the message before them. */
  private synchronized void log(String line) {
    lastLines.add(line);
    if (lastLines.size() > LINES_KEPT) {
      lastLines.remove();
    }
    Matcher logged = LOGGED.matcher(line);
    String text = logged.matches() ? logged.group(2) : line;
    level = logged.matches() ? logged.group(1) : OF_TRACE.matcher(line).matches() ? level : "INFO";
    switch (level) {
      case "FATAL", "ERROR" -> LOG.error("[{}] {}", name, text);
      case "WARN" -> LOG.warn("[{}] {}", name, text);
      default -> LOG.info("[{}] {}", name, text);
    }
  }
}
