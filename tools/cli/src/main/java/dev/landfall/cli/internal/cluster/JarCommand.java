package dev.landfall.cli.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.ScratchFolder;
import dev.landfall.cli.internal.program.FailureMessages;
import dev.landfall.cli.internal.program.RestoreOptions;
import dev.landfall.cli.internal.program.TopologyOptions;
import dev.landfall.cli.internal.program.UserProgram;
import dev.landfall.cli.internal.storm.StormNimbus;
import dev.landfall.internal.nimbus.LocalMode;
import dev.landfall.internal.remote.RemoteCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.ExecutionException;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code landfall jar}. */
@Command(
    name = "jar",
    sortOptions = false,
    description = "Runs a jar's main as 'storm jar' does, with its topologies on a Flink cluster.")
public final class JarCommand implements Callable<Integer> {
  @Mixin ClusterOption cluster = new ClusterOption();

  @Option(
      names = "--engine",
      paramLabel = "ENGINE",
      description = "flink (the default) or beam. Also landfall.engine in storm.yaml.")
  @Nullable String engine;

  @Option(
      names = "--replaces",
      paramLabel = "NIMBUS:PORT",
      description = "Refuses to start while that Storm cluster has a topology of the same name.")
  @Nullable String replaces;

  @Mixin RestoreOptions savepoint = new RestoreOptions();
  @Mixin TopologyOptions topology = new TopologyOptions();

  @Override
  public Integer call() throws IOException, InterruptedException, TException {
    CommandEnvironment.current().addShutdownHook(new Thread(ScratchFolder::remove));
    UserProgram program = topology.install();
    JobJars jobJars = new JobJars(program, engine);
    Optional<StormNimbus> storm =
        Optional.ofNullable(replaces).map(address -> new StormNimbus("--replaces", address));
    // A Nimbus that does not answer stops the command before main has done anything.
    storm.ifPresent(StormNimbus::topologies);
    Set<String> submitted = new CopyOnWriteArraySet<>();
    RemoteCluster.Client nimbus =
        cluster.connect(
            jobJars.conf(),
            (submission, java) -> {
              storm.ifPresent(old -> old.requireGone(submission.name()));
              jobJars.requireLoadable(submission, java);
              List<Path> jars = jobJars.jarsOf(submission, false);
              submitted.add(submission.name());
              return jars;
            });
    savepoint.restore().ifPresent(nimbus::startFrom);
    // Never closed, or a later call would go to the real Nimbus of storm.yaml.
    var unused = new NimbusClient.LocalOverride(nimbus);
    LocalMode.forbid();
    try {
      program.start().get();
      awaitOtherThreads();
      boolean haveStarted = true;
      for (String name : submitted) {
        haveStarted &= StartWatch.await(nimbus, name);
      }
      return haveStarted ? 0 : CommandException.FAILED;
    } catch (ExecutionException e) {
      FailureMessages.printForMain(program.name(), requireNonNull(e.getCause()));
      return CommandException.FAILED;
    }
  }

  /**
   * Waits as the JVM of {@code storm jar} does, since main may have left the submit to another
   * thread.
   */
  private static void awaitOtherThreads() throws InterruptedException {
    for (boolean hasWaited = true; hasWaited; ) {
      hasWaited = false;
      for (Thread other : Thread.getAllStackTraces().keySet()) {
        if (!other.isDaemon() && !other.equals(Thread.currentThread())) {
          other.join();
          hasWaited = true;
        }
      }
    }
  }
}
