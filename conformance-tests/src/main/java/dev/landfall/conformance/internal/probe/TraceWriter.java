package dev.landfall.conformance.internal.probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.conformance.internal.trace.Event;
import dev.landfall.conformance.internal.trace.ValueText;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/**
 * Writes the events of one task to its topology's trace. The trace is a directory that the
 * topology's conf names, so any thread and any process can write to it. Empty files in the
 * directory serve as signals between the tasks and the driver.
 */
public record TraceWriter(Path directory, String component, int task) {
  /** The conf key that names the directory. */
  public static final String DIRECTORY = "conformance.journal";

  private static final long PID = ProcessHandle.current().pid();

  /** Returns the journal of a task. */
  public static TraceWriter of(Map<String, Object> conf, TopologyContext context) {
    return of(conf, context.getThisComponentId(), context.getThisTaskId());
  }

  /** Returns a journal for code that is not a task, such as a grouping or a worker hook. */
  public static TraceWriter of(Map<String, Object> conf, String name, int number) {
    return new TraceWriter(
        Path.of((String) requireNonNull(conf.get(DIRECTORY), DIRECTORY)), name, number);
  }

  /** Records an event with one detail. */
  public void note(String kind, @Nullable Object detail) {
    record(kind, Collections.singletonList(detail));
  }

  /** Records an event with no detail. */
  public void note(String kind) {
    record(kind, List.of());
  }

  /** Records an event with any number of details. */
  public void record(String kind, List<? extends @Nullable Object> details) {
    var event =
        new Event(
            PID,
            Thread.currentThread().getId(),
            System.currentTimeMillis(),
            component,
            task,
            kind,
            details.stream().map(ValueText::of).toList());
    // A single appending write keeps each line whole. Unlike a FileChannel, this stream is not
    // closed by an interrupt.
    try (var out =
        new FileOutputStream(directory.resolve(PID + Event.FILE_SUFFIX).toFile(), true)) {
      out.write(event.toLine().getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Records what a call returned, or else the type and the message of what it threw. */
  public void attempt(String kind, Supplier<? extends @Nullable Object> call) {
    try {
      note(kind, call.get());
    } catch (RuntimeException e) {
      record(kind, Arrays.asList(ValueText.typeOf(e), e.getMessage()));
    }
  }

  /** Like {@link #attempt} for a call with no result, which is recorded as {@code returned}. */
  public void attemptTo(String kind, Runnable call) {
    attempt(
        kind,
        () -> {
          call.run();
          return "returned";
        });
  }

  /** Raises a signal, which stays raised. */
  public void signal(String name) {
    try {
      new FileOutputStream(directory.resolve(name).toFile()).close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns whether a signal was raised. */
  public boolean signalled(String name) {
    return Files.exists(directory.resolve(name));
  }

  /** Blocks until a signal is raised, or the suite has ended and deleted the directory. */
  public void awaitSignal(String name) throws InterruptedException {
    while (!signalled(name) && Files.exists(directory)) {
      Thread.sleep(10);
    }
  }
}
