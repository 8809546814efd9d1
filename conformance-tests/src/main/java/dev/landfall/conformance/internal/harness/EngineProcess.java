package dev.landfall.conformance.internal.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.conformance.Engine;
import dev.landfall.conformance.Launch;
import dev.landfall.conformance.internal.requests.Reply;
import dev.landfall.conformance.internal.requests.Request;
import dev.landfall.conformance.internal.requests.RequestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * One process of an engine, which runs the {@link RequestServer}, as the driver sees it. Any thread
 * may use it.
 */
public final class EngineProcess implements AutoCloseable {
  /**
   * The storm.yaml of each process. The rules about conf expect these values and {@link #OPTIONS}.
   */
  private static final String STORM_YAML =
      """
      topology.message.timeout.secs: 45
      # No rule reads this. At Storm's 1 ms, the idle spouts would take much of the machine.
      topology.spout.wait.progressive.level3.sleep.millis: 10
      from.yaml: yaml
      from.submit: yaml
      from.option: yaml
      nested:
        count: 3
        big: 5000000000
        ratio: 0.5
        names: [a, b]
        inner: {flag: true}
      """;

  private static final List<String> OPTIONS = List.of("from.option=option", "option.number=7");
  private static final int LOG_LINES_SHOWN = 25;

  private final Process process;
  private final Path directory;
  private final Path log;
  private int requests;

  private EngineProcess(Process process, Path directory, Path log) {
    this.process = process;
    this.directory = directory;
    this.log = log;
  }

  static EngineProcess start(
      Engine engine, Path jar, int ttlSecs, Path directory, String moreYaml) {
    try {
      String mode = engine.isCluster() ? RequestServer.CONCURRENT + ": true\n" : "";
      Path yaml =
          Files.writeString(directory.resolve("conformance.yaml"), STORM_YAML + mode + moreYaml);
      Path log = directory.resolve("output.log");
      Process process =
          engine
              .local(
                  new Launch(jar, RequestServer.class.getName(), yaml, OPTIONS, ttlSecs, directory))
              .directory(directory.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      return new EngineProcess(process, directory, log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a request in the engine's process, and returns its result or what it threw. */
  public Reply attempt(Request request) {
    Path reply = send(request);
    try {
      Waiting.until(
          () -> !isAlive() || Files.exists(reply), () -> "the engine to answer; see " + log);
      if (!Files.exists(reply)) {
        throw exited();
      }
      return (Reply) RequestServer.read(reply);
    } catch (IOException | ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }

  /** Runs a request that must succeed, and returns its result. */
  public String call(Request request) {
    Reply reply = attempt(request);
    if (!reply.thrown().isEmpty()) {
      throw new AssertionError("The engine threw " + reply.text());
    }
    return reply.text();
  }

  /** Makes the {@code main} of the engine's process return. */
  public synchronized void endMain() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      // The pipe breaks when the process has gone, and then main has ended too.
      if (isAlive()) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Waits for the process to end, and returns its exit status. */
  public int awaitExit() {
    Waiting.until(() -> !isAlive(), () -> "the engine's process to exit; see " + log);
    return process.exitValue();
  }

  /** Returns what the process has printed, on both its streams. */
  public String output() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Returns the failure to throw when the process has ended too early. */
  AssertionError exited() {
    List<String> lines = output().lines().filter(line -> !line.startsWith("\tat ")).toList();
    return new AssertionError(
        "The engine's process exited with status %d. The end of %s, without stack frames:%n%s"
            .formatted(
                process.exitValue(),
                log,
                String.join(
                    "\n",
                    lines.subList(Math.max(0, lines.size() - LOG_LINES_SHOWN), lines.size()))));
  }

  /** Sends a request, and returns where its reply will appear. */
  synchronized Path send(Request request) {
    Path file = directory.resolve("request" + ++requests);
    try {
      RequestServer.write(file, request);
      process.getOutputStream().write((file + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw isAlive() ? new AssertionError(e) : exited();
    }
    return RequestServer.replyTo(file);
  }

  @Override
  public void close() {
    try {
      endMain();
      awaitExit();
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
