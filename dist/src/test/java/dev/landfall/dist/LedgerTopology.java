package dev.landfall.dist;

import static dev.landfall.dist.Faults.awaitRecovery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.dist.programs.StateLedger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A {@link StateLedger} topology, as its files show it. */
record LedgerTopology(TopologyFolder files, String engine) {
  static LedgerTopology in(Path parent, String engine) throws IOException {
    var topology = new LedgerTopology(TopologyFolder.in(parent), engine);
    Home.packPrograms(topology.files.folder().resolve("app.jar"));
    return topology;
  }

  String name() {
    return files.name();
  }

  /** Returns the arguments of {@code jar}, {@code package} or {@code local}. */
  Object[] arguments(Object... options) {
    List<Object> all = new ArrayList<>(List.of("--engine", engine));
    all.addAll(List.of(options));
    all.addAll(
        List.of(files.folder().resolve("app.jar"), StateLedger.class.getName(), files.folder()));
    return all.toArray();
  }

  /** Waits for the acks of a few more checkpoints. */
  void awaitFlow() throws IOException {
    int before = files.lines("acked").size();
    awaitRecovery("acks on " + engine).until(() -> files.lines("acked").size() > before + 30);
  }

  int starts() throws IOException {
    return files.lines("checked").size();
  }

  /** Asserts that all three tasks have started since, and have found ids, and none missing. */
  void assertHasKeptItsState(int startsBefore) throws IOException {
    awaitRecovery("the tasks' start").until(() -> starts() >= startsBefore + 3);
    awaitFlow();
    assertThat(files.lines("checked"))
        .filteredOn(count -> !count.equals("0"))
        .hasSizeGreaterThanOrEqualTo(3);
    assertThat(files.lines("missing")).isEmpty();
  }

  /** Has a task kill a process, as {@link StateLedger} says, when it next reaches that phase. */
  Path killAt(StateLedger.Phase phase, long victim) throws IOException {
    return Files.move(
        Files.writeString(files.folder().resolve("draft"), Long.toString(victim)),
        files.folder().resolve("kill at " + phase));
  }
}
