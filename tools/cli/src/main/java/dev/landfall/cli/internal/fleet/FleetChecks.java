package dev.landfall.cli.internal.fleet;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.process.ScratchFolder;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.internal.worker.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Checks many programs side by side, and shows its progress on standard error. */
final class FleetChecks {
  /** Gives one program. Its files go in {@code folder}, which is removed after its check. */
  interface Source {
    Candidate readInto(Path folder);
  }

  private final CheckProcess check;
  private final List<Source> sources;
  private final AtomicInteger done = new AtomicInteger();

  FleetChecks(CheckProcess check, List<Source> sources) {
    this.check = check;
    this.sources = sources;
  }

  List<FleetEntry> run() throws IOException, InterruptedException {
    // A check also waits, for a main that sleeps after its submit.
    ExecutorService pool =
        Executors.newFixedThreadPool(Math.min(8, 2 * Runtime.getRuntime().availableProcessors()));
    try {
      List<FleetEntry> entries = new ArrayList<>();
      for (Future<List<FleetEntry>> each :
          sources.stream().map(source -> pool.submit(() -> check(source))).toList()) {
        entries.addAll(each.get());
      }
      return entries;
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } finally {
      pool.shutdownNow();
    }
  }

  private List<FleetEntry> check(Source source) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory(ScratchFolder.folder(), "fleet");
    try {
      List<FleetEntry> entries = check(source.readInto(folder), folder);
      System.err.printf(
          "landfall: [%d/%d] %s%n",
          done.incrementAndGet(),
          sources.size(),
          Printable.of(
              entries.stream()
                  .map(each -> each.name() + ": " + each.verdict())
                  .collect(joining(", "))));
      return entries;
    } finally {
      Folders.remove(folder);
    }
  }

  private List<FleetEntry> check(Candidate candidate, Path folder) throws InterruptedException {
    try {
      return check.run(candidate, folder);
    } catch (IOException | RuntimeException e) {
      return List.of(
          FleetEntry.notChecked(
              candidate,
              "Its check has failed (%s). Run 'landfall check' on it alone.".formatted(e)));
    }
  }
}
