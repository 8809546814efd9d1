package dev.landfall.cli.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.launch.Job;
import dev.landfall.internal.nimbus.LocalMode;
import dev.landfall.internal.plan.Plan;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.storm.utils.Utils;

/**
 * What the user's {@code main} submits, to StormSubmitter or to a LocalCluster, with none of it
 * run. Each plan has the settings that it would have on a cluster.
 *
 * @param failure what main threw, perhaps after it had submitted some
 * @param usesLocalCluster whether one of them went to a LocalCluster
 * @param isMainRunning whether it had not ended, and so might have submitted more
 */
public record Inspection(
    UserProgram program,
    List<Plan> plans,
    Optional<Throwable> failure,
    boolean usesLocalCluster,
    boolean isMainRunning) {
  /** What the user must know if {@link #isMainRunning}. */
  public static final String STILL_RUNNING =
      "main was still running, and a topology that it submits later is not seen. If there is one, raise --local-ttl.";

  private static final Duration QUIET = Duration.ofSeconds(2);
  private static final Duration FIRST_SUBMIT = Duration.ofMinutes(1);

  /** Runs main until it ends or stops submitting. It may go on in the background. */
  public static Inspection of(LocalOptions options) throws IOException, InterruptedException {
    CompletableFuture<?> exit = Exit.hold();
    System.setOut(System.err);
    UserProgram program = options.install();
    Duration quiet = options.ttl(QUIET);
    // An empty one stands for the end of main.
    BlockingQueue<Optional<Plan>> submitted = new LinkedBlockingQueue<>();
    AtomicBoolean usesLocalCluster = new AtomicBoolean();
    LocalMode.install(
        new Idle(),
        Utils.merge(Utils.readStormConfig(), program.defaults()),
        Map.of(),
        launch -> {
          usesLocalCluster.compareAndSet(false, isInLocalCluster());
          submitted.add(Optional.of(launch.plan()));
        });

    System.err.println(
        "landfall: running " + program.name() + ".main, to see which topologies it submits");
    CompletableFuture<Optional<Throwable>> main =
        CompletableFuture.anyOf(program.start(), exit)
            .handle((result, thrown) -> Optional.ofNullable(thrown).map(Throwable::getCause));
    var unused = main.thenRun(() -> submitted.add(Optional.empty()));

    List<Plan> plans = new ArrayList<>();
    Duration patience = quiet.compareTo(FIRST_SUBMIT) > 0 ? quiet : FIRST_SUBMIT;
    Optional<Plan> next = submitted.poll(patience.toSeconds(), TimeUnit.SECONDS);
    while (next != null && next.isPresent()) {
      plans.add(next.get());
      next = submitted.poll(quiet.toSeconds(), TimeUnit.SECONDS);
    }
    Optional<Throwable> failure = main.getNow(Optional.empty());
    if (failure.flatMap(TempFolder::explain).isPresent()) {
      throw new IOException(failure.get()); // It says nothing about the program.
    }
    if (plans.isEmpty() && failure.isEmpty()) {
      throw Refusal.failure(
          main.isDone()
              ? program.submittedNothing("StormSubmitter or a LocalCluster")
              : "%s has submitted no topology in %d s. See what it waits for, or give it longer with --local-ttl."
                  .formatted(program.name(), patience.toSeconds()));
    }
    boolean isMainRunning = !main.isDone();
    if (isMainRunning) {
      System.err.println("landfall: " + STILL_RUNNING);
    }
    return new Inspection(
        program, List.copyOf(plans), failure, usesLocalCluster.get(), isMainRunning);
  }

  /** Is the command's alone: {@code System.out} is main's, and leads to standard error. */
  public static PrintStream standardOutput() {
    return new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
  }

  /** Prints the failure, if there is one, and returns whether there is. */
  public boolean printFailure() {
    failure.ifPresent(thrown -> Failures.printForMain(program.name(), thrown));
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
