package dev.landfall.dist;

import static dev.landfall.dist.Faults.awaitRecovery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.dist.programs.BoltFault;
import dev.landfall.dist.programs.Counting;
import dev.landfall.dist.programs.Numbers;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A running topology with the components of {@link Counting}, as its files show it. */
record CountingTopology(TopologyFolder files, String engine, int workerCount) {
  /**
   * Submits {@link Counting}, and returns once its tuples flow. Its message timeout is longer than
   * any test waits, so the flow resumes only if each lost tree is failed early.
   */
  static CountingTopology submit(
      TestCluster cluster, String engine, int workers, String... settings) throws Exception {
    TopologyFolder files = TopologyFolder.in(cluster.folder.getParent());
    List<Object> arguments =
        new ArrayList<>(
            List.of(
                "--engine",
                engine,
                Home.packPrograms(files.folder().resolve("app.jar")),
                Counting.class.getName(),
                files.folder()));
    Stream.concat(
            Stream.of(
                "topology.workers=" + workers,
                "topology.message.timeout.secs=600",
                "topology.worker.childopts=-Xmx128m"),
            Stream.of(settings))
        .forEach(setting -> arguments.addAll(List.of("-c", setting)));
    cluster.landfall("jar", arguments.toArray()).result();
    var topology = new CountingTopology(files, engine, workers);
    topology.awaitFlow();
    return topology;
  }

  String name() {
    return files.name();
  }

  /** Returns the present JVM of each worker, by index. */
  List<WorkerProcess> workers() throws IOException {
    List<WorkerProcess> workers = new ArrayList<>();
    for (int index = 0; index < workerCount; index++) {
      workers.add(WorkerProcess.of(index, pidIn("worker " + index)));
    }
    return workers;
  }

  WorkerProcess spoutsWorker() throws IOException {
    long pid = pidIn("spout");
    return workers().stream().filter(worker -> worker.pid() == pid).findFirst().orElseThrow();
  }

  WorkerProcess workerWithoutSpout() throws IOException {
    long pid = pidIn("spout");
    return workers().stream().filter(worker -> worker.pid() != pid).findFirst().orElseThrow();
  }

  /** Causes the fault in that worker's bolt, and returns the id that the bolt does not ack. */
  String cause(BoltFault fault, WorkerProcess worker) throws IOException {
    int before = lines("held", worker).size();
    files.signal(fault + " in " + worker.index());
    return awaitRecovery(fault.name())
        .until(() -> lines("held", worker), held -> held.size() > before)
        .get(before);
  }

  /** Returns the lines of one kind that this JVM has written. */
  List<String> lines(String kind, WorkerProcess worker) throws IOException {
    return files.lines(kind, worker.pid());
  }

  /** Whether the bolt of that worker has been prepared in another JVM. */
  boolean hasReplaced(WorkerProcess old) throws IOException {
    return pidIn("worker " + old.index()) != old.pid();
  }

  void awaitSuccessorOf(WorkerProcess old) {
    awaitRecovery("a successor of worker " + old.pid()).until(() -> hasReplaced(old));
  }

  /** Whether an id for each worker has been acked beyond {@code id}, and all below it. */
  boolean hasPassed(long id) throws IOException {
    return Numbers.progress(files.folder())[0] > id + workerCount;
  }

  /** Waits until all that has been emitted so far, and more, is acked. */
  void awaitFlow() throws IOException {
    long emitted = files.emitted();
    awaitRecovery("the flow of " + name() + " on " + engine).until(() -> hasPassed(emitted));
  }

  /** Asserts that the JVM runs, and still has the first copy of the spout and of the bolt. */
  void assertIsUndisturbed(WorkerProcess worker) throws IOException {
    assertThat(worker.runs()).as("worker %d on %s runs", worker.pid(), engine).isTrue();
    assertThat(hasReplaced(worker)).as("worker %d has a successor", worker.pid()).isFalse();
    assertThat(lines("start", worker))
        .filteredOn(start -> start.startsWith("ids ") || start.startsWith("count "))
        .isNotEmpty()
        .doesNotHaveDuplicates();
    assertThat(lines("end", worker)).isEmpty();
  }

  /** Asserts that the bolt in this JVM has counted 1, 2, 3 and so on, without starting over. */
  void assertHasKeptItsCount(WorkerProcess worker) throws IOException {
    List<Long> counts = lines("count", worker).stream().map(line -> field(line, 1)).toList();
    assertThat(counts)
        .isNotEmpty()
        .isEqualTo(LongStream.rangeClosed(1, counts.size()).boxed().toList());
  }

  /** Asserts that each of the JVM's tasks and hooks has been ended in order, and once. */
  void assertHasShutDown(WorkerProcess worker) throws IOException {
    List<String> expected = new ArrayList<>(List.of("cleanup", "worker hook", "shutdown hook"));
    if (!lines("dropped", worker).isEmpty()) {
      expected.add("close");
    }
    assertThat(lines("end", worker)).containsExactlyInAnyOrderElementsOf(expected);
  }

  /**
   * Asserts that the bolt has had each id so far, but for those that were pending in a copy of the
   * spout when it ended. Returns how many of those are missing.
   */
  int assertNothingIsLost() throws IOException {
    int emitted = Math.toIntExact(files.emitted());
    awaitFlow();
    var missing = new BitSet();
    missing.set(0, emitted);
    files.lines("count").forEach(line -> missing.clear((int) field(line, 0)));
    int withTheSpout = missing.cardinality();
    files.lines("dropped").forEach(ids -> missing.clear((int) field(ids, 0), (int) field(ids, 1)));
    assertThat(missing.stream().limit(20)).as("the first lost ids on %s", engine).isEmpty();
    return withTheSpout;
  }

  private long pidIn(String file) throws IOException {
    return Long.parseLong(Files.readString(files.folder().resolve(file)));
  }

  private static long field(String line, int index) {
    return Long.parseLong(line.split(" ", -1)[index]);
  }
}
