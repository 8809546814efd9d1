package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.dist.programs.Numbers;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.storm.utils.Utils;

/**
 * The folder of one topology, such as {@link Numbers}. A test puts signals in it, and the
 * topology's tasks record there what they do.
 */
record TopologyFolder(Path folder) {
  private static final Duration LIMIT = Duration.ofMinutes(4);

  static TopologyFolder in(Path parent) throws IOException {
    return new TopologyFolder(Files.createTempDirectory(parent, "numbers"));
  }

  /** The folder's name, which is the topology's too. */
  String name() {
    return folder.getFileName().toString();
  }

  /**
   * Returns the arguments of {@code jar} or {@code package}; {@code settings} are for {@code -c}.
   */
  Object[] arguments(Path jar, String engine, String... settings) {
    List<Object> all =
        new ArrayList<>(List.of("--engine", engine, jar, Numbers.class.getName(), folder));
    Stream.of(settings).forEach(setting -> all.addAll(List.of("-c", setting)));
    return all.toArray();
  }

  /** Removes all that an earlier run of the topology has recorded. */
  void clear() throws IOException {
    Utils.forceDelete(folder.toString());
    Files.createDirectory(folder);
  }

  /** Makes one of the things happen that {@link Numbers} lists. */
  void signal(String name) throws IOException {
    Files.write(folder.resolve(name), new byte[0]);
  }

  /** Returns the lines of one kind, such as "start", from the files of all processes. */
  List<String> lines(String prefix) throws IOException {
    List<String> all = new ArrayList<>();
    for (File file : folder.toFile().listFiles((parent, name) -> name.startsWith(prefix + "-"))) {
      all.addAll(wholeLines(file.toPath()));
    }
    return all;
  }

  /** Returns those of one process. */
  List<String> lines(String prefix, long pid) throws IOException {
    Path file = folder.resolve(prefix + "-" + pid);
    return Files.exists(file) ? wholeLines(file) : List.of();
  }

  private static List<String> wholeLines(Path file) throws IOException {
    String text = Files.readString(file);
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
  }

  /** Returns the processes in which tasks have started. */
  List<Long> pids() throws IOException {
    return lines("start").stream()
        .map(start -> Long.valueOf(start.substring(start.lastIndexOf(' ') + 1)))
        .distinct()
        .toList();
  }

  /** Returns the topology ids with which tasks have started. */
  List<String> topologyIds() throws IOException {
    return lines("start").stream().map(start -> start.split(" ", -1)[2]).distinct().toList();
  }

  long emitted() throws IOException {
    return Numbers.progress(folder)[1];
  }

  /** Waits until all that has been emitted so far, and more, is done. */
  Duration awaitFlow() throws IOException {
    long start = System.nanoTime();
    long target = emitted() + Numbers.MAX_PENDING;
    await().atMost(LIMIT).until(() -> Numbers.progress(folder)[0] > target);
    return Duration.ofNanos(System.nanoTime() - start);
  }

  /** Starts a command, and suspends its process as soon as it has deactivated the spout. */
  Child suspendOnceDeactivated(Callable<Child> command) throws Exception {
    int before = lines("deactivated").size();
    Child child = command.call();
    await().atMost(LIMIT).until(() -> lines("deactivated").size() > before);
    child.signal("STOP");
    return child;
  }

  /**
   * Stops the spout, waits until the sink has each number, and returns the number of duplicates.
   */
  int assertNothingIsLost() throws IOException {
    signal("stop");
    await().atMost(LIMIT).until(() -> !lines("stopped").isEmpty());
    int emitted = Integer.parseInt(lines("stopped").get(0));
    assertThat(emitted).isPositive();
    return assertHasAll("sink", emitted);
  }

  /**
   * Waits until the lines of that kind hold each number below {@code count}, and returns the number
   * of duplicates.
   */
  int assertHasAll(String prefix, int count) throws IOException {
    await()
        .atMost(LIMIT)
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(
            () -> {
              BitSet seen = new BitSet();
              lines(prefix).forEach(line -> seen.set(Integer.parseInt(line)));
              assertThat(seen.nextClearBit(0))
                  .as("the first missing id")
                  .isGreaterThanOrEqualTo(count);
            });
    return lines(prefix).size() - new HashSet<>(lines(prefix)).size();
  }
}
