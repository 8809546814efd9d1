package dev.landfall.cli.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.Exit;
import dev.landfall.cli.internal.program.CapturedMain;
import dev.landfall.cli.internal.program.TopologyOptions;
import dev.landfall.cli.internal.program.UserProgram;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.plan.WorkerMemory;
import dev.landfall.internal.remote.RemoteCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code landfall package}. */
@Command(
    name = "package",
    sortOptions = false,
    description =
        "Runs a jar's main, and writes the topology that it submits as one ordinary Flink jar.")
public final class PackageCommand implements Callable<Integer> {
  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "The jar to write.")
  Path output = Path.of("");

  @Option(
      names = "--engine",
      paramLabel = "ENGINE",
      description = "flink (the default) or beam. Also landfall.engine in storm.yaml.")
  @Nullable String engine;

  @Option(
      names = "--topology",
      paramLabel = "NAME",
      description = "Which one to take, if main submits several.")
  @Nullable String name;

  @Option(
      names = "--kubernetes",
      paramLabel = "FILE",
      description = "Also writes a FlinkDeployment for Flink's Kubernetes operator.")
  @Nullable Path kubernetes;

  @Mixin TopologyOptions topology = new TopologyOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    CompletableFuture<?> exit = Exit.hold();
    UserProgram program = topology.install();
    Path target = writable(output);
    if (kubernetes != null && writable(kubernetes).normalize().equals(target.normalize())) {
      throw CommandException.usage("-o and --kubernetes name the same file. Give each its own.");
    }
    JobJars jobJars = new JobJars(program, engine);
    CapturedMain captured = CapturedMain.forCluster(program, jobJars.conf(), exit);
    if (captured.printFailure()) {
      return CommandException.FAILED;
    }
    Plan plan = choose(captured.plans());
    // The jar goes to every environment, where none should log in as whoever packaged it.
    Submission submission = plan.submission().withoutCredentials();
    List<Path> jars = jobJars.jarsOf(submission, true);
    RemoteCluster flink = ClusterOption.client();
    flink.check(jars);
    try {
      write(jars, target);
      if (kubernetes != null) {
        Files.writeString(
            kubernetes,
            FlinkDeployment.of(plan, String.valueOf(target.getFileName()), flink.release()));
      }
    } catch (IOException e) {
      throw CommandException.failure(
          "Cannot write %s (%s). Make room there, or give -o another file."
              .formatted(target, e.getMessage()));
    }
    System.err.printf(
        "landfall: \"%s\" is in %s, and needs %d of a cluster's slots, each with at least %d MB of managed memory%n",
        submission.name(), output, plan.workerCount(), WorkerMemory.of(plan).slotMegabytes());
    if (!plan.submission().credentials().isEmpty()) {
      System.err.println(
          "landfall: the jar holds none of the topology's credentials. Once the job runs, send them with 'landfall upload-credentials'.");
    }
    for (String key : captured.uploadedBlobs()) {
      System.err.printf(
          "landfall: the jar does not hold the blob \"%s\" that main has uploaded. Store it with 'landfall blobstore create'.%n",
          key);
    }
    return 0;
  }

  private Path writable(Path file) throws IOException {
    Path target = file.toAbsolutePath();
    if (Files.isDirectory(target)
        || !Files.isWritable(requireNonNull(target.getParent()))
        || topology.names(target)) {
      throw CommandException.usage(
          "Cannot write "
              + target
              + ". Name a file in a writable folder, and none of your own jars.");
    }
    return target;
  }

  /**
   * Writes a temporary file and renames it, so that a failure leaves an earlier jar whole. The jar
   * keeps that file's permissions, so only its owner may read it: it holds the topology's settings,
   * with their passwords.
   */
  private static void write(List<Path> jars, Path target) throws IOException {
    Path draft = Files.createTempFile(requireNonNull(target.getParent()), ".landfall-", ".draft");
    try {
      JobJars.merge(jars, Files.newOutputStream(draft));
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private Plan choose(List<Plan> all) {
    List<Plan> chosen =
        all.stream().filter(each -> name == null || each.submission().name().equals(name)).toList();
    if (chosen.size() != 1) {
      throw CommandException.usage(
          "A job holds one topology, and main submits %s. Name one of them with --topology."
              .formatted(all.stream().map(each -> each.submission().name()).toList()));
    }
    return chosen.get(0);
  }
}
