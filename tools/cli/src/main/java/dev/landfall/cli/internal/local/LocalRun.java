package dev.landfall.cli.internal.local;

import static java.util.Objects.requireNonNull;

import dev.landfall.TopologyFailedException;
import dev.landfall.cli.internal.explain.PageFile;
import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.ScratchFolder;
import dev.landfall.cli.internal.program.FailureMessages;
import dev.landfall.cli.internal.program.UserProgram;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.launch.LaunchedTopology;
import dev.landfall.internal.nimbus.LocalMode;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.secrets.RedactingAppender;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code landfall local}: it runs main, waits for {@code --local-ttl}, shuts the
 * topologies down, and prints their tables.
 */
final class LocalRun {
  private static final int EXIT_SECONDS = 20;

  private final UserProgram program;
  private final String engine;
  private final @Nullable PageFile page;
  private final @Nullable LocalSavepoints savepoints;
  private final LocalMode mode;
  private final List<LaunchedTopology> launches = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Boolean> firstFailure = new CompletableFuture<>();
  private @Nullable Boolean hasSucceeded;

  LocalRun(
      UserProgram program,
      Engine engine,
      Map<String, Object> daemonConf,
      @Nullable PageFile page,
      @Nullable LocalSavepoints savepoints)
      throws IOException, InterruptedException {
    RedactingAppender.install();
    this.engine = engine.name();
    this.program = program;
    this.page = page;
    this.savepoints = savepoints;
    mode =
        LocalMode.install(
            program.guarding(savepoints == null ? engine : savepoints.around(engine)),
            Utils.merge(program.defaults(), savepoints == null ? Map.of() : savepoints.conf()),
            daemonConf,
            this::started);
  }

  /** Returns the exit status. */
  int run(Duration ttl) throws InterruptedException {
    // For Ctrl-C, and for a program that calls System.exit.
    CommandEnvironment.current()
        .addShutdownHook(new Thread(this::finishOnExit, "landfall-shutdown"));
    try {
      CompletableFuture.anyOf(program.start(), firstFailure).get();
    } catch (ExecutionException e) {
      finish();
      writeFiles();
      FailureMessages.printForMain(program.name(), requireNonNull(e.getCause()));
      return CommandException.FAILED;
    }
    if (launches.isEmpty()) {
      throw CommandException.failure(program.submittedNothing("StormSubmitter or a LocalCluster"));
    }
    firstFailure.completeOnTimeout(false, ttl.toSeconds(), TimeUnit.SECONDS).join();
    boolean hasFinished = finish();
    return writeFiles() && hasFinished ? 0 : CommandException.FAILED;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback only completes another future.
  private void started(LaunchedTopology launch) {
    launches.add(launch);
    launch
        .termination()
        .exceptionally(
            failure -> {
              firstFailure.complete(true);
              return null;
            });
    if (launch.hasFailed()) {
      return;
    }
    Plan plan = launch.plan();
    int tasks = plan.components().stream().mapToInt(component -> component.tasks().size()).sum();
    System.err.printf(
        "landfall: \"%s\" runs on %s with %d tasks; Ctrl-C stops it%n",
        plan.submission().name(), engine, tasks);
  }

  /**
   * The shutdown hook. It has a time limit, because a task's cleanup may block, or may call
   * System.exit and so wait for this hook.
   */
  private void finishOnExit() {
    Optional<Boolean> succeeded =
        CompletableFuture.supplyAsync(() -> Optional.of(finish()), work -> new Thread(work).start())
            .completeOnTimeout(Optional.empty(), EXIT_SECONDS, TimeUnit.SECONDS)
            .join();
    boolean hasFiles = writeFiles();
    ScratchFolder.remove();
    if (succeeded.isEmpty()) {
      printTables();
      System.err.println(
          "landfall: The shutdown was cut off after "
              + EXIT_SECONDS
              + " s. Look for a close or cleanup that blocks, or that calls System.exit.");
    } else if (!succeeded.get() || !hasFiles) {
      Runtime.getRuntime()
          .halt(
              CommandException
                  .FAILED); // The status that System.exit was given would hide the failure.
    }
  }

  private void printTables() {
    launches.forEach(launch -> System.out.print(TaskTable.of(launch.plan(), launch.stats())));
    System.out.flush();
  }

  /** Returns false if a savepoint or a page is wanted and could not be written. */
  private boolean writeFiles() {
    boolean hasSaved = savepoints == null || savepoints.write();
    return (page == null || launches.isEmpty() || page.writeRun(program, engine, launches))
        && hasSaved;
  }

  /** Shuts down and reports, once. Returns whether all went well. */
  private synchronized boolean finish() {
    if (hasSucceeded == null) {
      hasSucceeded = true;
      try {
        mode.close();
      } catch (IOException e) {
        System.err.println("landfall: ZooKeeper could not be closed: " + e.getMessage());
      }
      printTables();
      for (LaunchedTopology launch : launches) {
        if (launch.wasCutShort()) {
          System.err.printf(
              "landfall: \"%s\" still had tuples on their way when it was shut down. To let them finish, raise --local-ttl or set topology.max.spout.pending.%n",
              launch.plan().submission().name());
        }
        try {
          launch.close();
        } catch (TopologyFailedException e) {
          FailureMessages.print(e);
          hasSucceeded = false;
        }
      }
    }
    return hasSucceeded;
  }
}
