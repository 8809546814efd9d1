package dev.landfall.conformance.internal.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.conformance.internal.trace.ValueText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Executor;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * An ordinary Storm {@code main} that does what the driver asks. Each line of standard input names
 * a file that holds a {@link Request}; the {@link Reply} appears beside it. At the end of its input
 * {@code main} returns, so an engine does not outlive the driver.
 */
public final class RequestServer {
  /**
   * The setting that gives each request a thread. A submit to a cluster takes seconds. Without this
   * setting a kill would wait behind the submit, while the topology to be killed kept the cores
   * busy.
   */
  public static final String CONCURRENT = "conformance.agent.concurrent";

  private static @Nullable Map<String, Object> stormConf;

  private RequestServer() {}

  /** Answers requests, by default one at a time, until standard input closes. */
  public static void main(String[] args) {
    Executor executor =
        stormConf().containsKey(CONCURRENT) ? work -> new Thread(work).start() : Runnable::run;
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    input.lines().map(Path::of).forEach(request -> executor.execute(() -> serve(request)));
  }

  /** Returns where the reply to a request appears. */
  public static Path replyTo(Path request) {
    return request.resolveSibling(request.getFileName() + ".reply");
  }

  /** Writes a message so that a reader sees all of it or no file. */
  public static void write(Path file, Serializable message) throws IOException {
    Path partial = file.resolveSibling(file.getFileName() + ".partial");
    try (var out = new ObjectOutputStream(Files.newOutputStream(partial))) {
      out.writeObject(message);
    }
    Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Reads a message from the suite's own private directory. */
  public static Object read(Path file) throws IOException, ClassNotFoundException {
    try (var in = new ObjectInputStream(Files.newInputStream(file))) {
      return in.readObject();
    }
  }

  /** Returns a copy of Storm's conf. The driver polls Nimbus, and parsing the YAML is slow. */
  static synchronized Map<String, Object> stormConf() {
    if (stormConf == null) {
      stormConf = Utils.readStormConfig();
    }
    return new HashMap<>(stormConf);
  }

  private static void serve(Path request) {
    try {
      write(replyTo(request), answer(request));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Reply answer(Path request) {
    try {
      return new Reply(ValueText.of(((Request) read(request)).call()), List.of());
    } catch (Exception e) {
      List<String> types = new ArrayList<>();
      var messages = new StringJoiner("; caused by ");
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        types.add(ValueText.typeOf(cause));
        messages.add(cause.toString());
      }
      return new Reply(messages.toString(), types);
    }
  }
}
