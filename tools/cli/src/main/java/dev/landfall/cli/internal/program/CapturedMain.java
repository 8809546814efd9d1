package dev.landfall.cli.internal.program;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.Exit;
import dev.landfall.cli.internal.process.TempFolder;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.launch.Job;
import dev.landfall.internal.nimbus.LocalMode;
import dev.landfall.internal.plan.Plan;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/**
 * The topologies that the user's {@code main} submits, captured without running them. Each plan has
 * the settings that it would have on a cluster.
 *
 * @param failure what main threw, perhaps after it had submitted some topologies
 * @param usesLocalCluster whether main submitted one of them to a LocalCluster
 * @param isMainRunning whether main had not ended, and so might have submitted more
 */
public record CapturedMain(
    UserProgram program,
    List<Plan> plans,
    Optional<Throwable> failure,
    boolean usesLocalCluster,
    boolean isMainRunning) {
  /** What the user must know if {@link #isMainRunning}. */
  public static final String STILL_RUNNING =
      "main was still running, and a topology that it submits later is not seen. If there is one, raise --local-ttl.";

  /** A main that has submitted and then waits this long is taken to have no more topologies. */
  private static final Duration QUIET = Duration.ofSeconds(2);

  private static final Duration FIRST_SUBMIT = Duration.ofMinutes(1);

  /** Collects the plans that main submits. Thread safe. */
  private static final class Collector {
    /** An empty element stands for the end of main. */
    private final BlockingQueue<Optional<Plan>> submitted = new LinkedBlockingQueue<>();

    private volatile boolean usesLocalCluster;

    void add(Plan plan) {
      if (isInLocalCluster()) {
        usesLocalCluster = true;
      }
      submitted.add(Optional.of(plan));
    }

    /**
     * Runs main until it returns, throws, calls {@code System.exit} or stops submitting. In the
     * last case it goes on in the background.
     */
    CapturedMain run(
        UserProgram program, CompletableFuture<?> exit, Duration firstSubmit, Duration quiet)
        throws InterruptedException {
      CompletableFuture<Optional<Throwable>> main =
          CompletableFuture.anyOf(program.start(), exit)
              .handle((result, thrown) -> Optional.ofNullable(thrown).map(Throwable::getCause));
      var unused = main.thenRun(() -> submitted.add(Optional.empty()));

      List<Plan> plans = new ArrayList<>();
      Optional<Plan> next = submitted.poll(firstSubmit.toSeconds(), TimeUnit.SECONDS);
      while (next != null && next.isPresent()) {
        plans.add(next.get());
        next = submitted.poll(quiet.toSeconds(), TimeUnit.SECONDS);
      }
      boolean isMainRunning = !main.isDone();
      return new CapturedMain(
          program,
          List.copyOf(plans),
          isMainRunning ? Optional.empty() : main.join(),
          usesLocalCluster,
          isMainRunning);
    }
  }

  /**
   * Captures main in local mode, where it may use StormSubmitter or a LocalCluster. Refuses a main
   * that neither fails nor submits.
   */
  public static CapturedMain inLocalMode(LocalOptions options)
      throws IOException, InterruptedException {
    CompletableFuture<?> exit = Exit.hold();
    System.setOut(System.err); // Standard output is for the command's report alone.
    UserProgram program = options.install();
    Collector collector = new Collector();
    LocalMode.install(
        new Idle(),
        Utils.merge(Utils.readStormConfig(), program.defaults()),
        Map.of(),
        launch -> collector.add(launch.plan()));

    System.err.println(
        "landfall: running " + program.name() + ".main, to see which topologies it submits");
    Duration quiet = options.ttl(QUIET);
    Duration firstSubmit = quiet.compareTo(FIRST_SUBMIT) > 0 ? quiet : FIRST_SUBMIT;
    CapturedMain captured = collector.run(program, exit, firstSubmit, quiet);
    if (captured.failure.flatMap(TempFolder::explain).isPresent()) {
      throw new IOException(
          captured.failure.get()); // The temporary folder is at fault, and not the program.
    }
    if (captured.isEmpty()) {
      throw CommandException.failure(
          captured.isMainRunning
              ? "%s has submitted no topology in %d s. See what it waits for, or give it longer with --local-ttl."
                  .formatted(program.name(), firstSubmit.toSeconds())
              : program.submittedNothing("StormSubmitter or a LocalCluster"));
    }
    if (captured.isMainRunning) {
      System.err.println("landfall: " + STILL_RUNNING);
    }
    return captured;
  }

  /**
   * Captures main as it runs under {@code storm jar}, where it may use only StormSubmitter, and may
   * take any time. Refuses a main that neither fails nor submits.
   *
   * @param conf the settings that lie under each topology's
   * @param exit the result of {@link Exit#hold}
   */
  public static CapturedMain forCluster(
      UserProgram program, Map<String, Object> conf, CompletableFuture<?> exit)
      throws InterruptedException {
    Collector collector = new Collector();
    var unused = new NimbusClient.LocalOverride(new CapturingNimbus(conf, collector::add));
    LocalMode.forbid();
    CapturedMain captured = collector.run(program, exit, ChronoUnit.FOREVER.getDuration(), QUIET);
    if (captured.isEmpty()) {
      throw CommandException.failure(program.submittedNothing("StormSubmitter"));
    }
    return captured;
  }

  /** Returns the keys of the blobs that main has uploaded under {@link #forCluster}. */
  public List<String> uploadedBlobs() throws IOException {
    return CapturingNimbus.uploads().keys();
  }

  private boolean isEmpty() {
    return plans.isEmpty() && failure.isEmpty();
  }

  /** Prints the failure, if there is one, and returns whether there is. */
  public boolean printFailure() {
    failure.ifPresent(thrown -> FailureMessages.printForMain(program.name(), thrown));
    return failure.isPresent();
  }

  private static boolean isInLocalCluster() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame -> frame.getClassName().equals("org.apache.storm.LocalCluster")));
  }

  private static final class Idle implements Engine {
    @Override
    public String name() {
      return "none";
    }

    @Override
    public Job start(Plan plan) {
      return Job.IDLE;
    }
  }
}
