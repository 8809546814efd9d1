package dev.landfall.internal.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.internal.link.Closing;
import dev.landfall.internal.link.Daemons;
import dev.landfall.internal.link.Launch;
import dev.landfall.internal.link.WorkerLimits;
import dev.landfall.internal.link.WorkerState;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.remote.WorkerBundle;
import dev.landfall.internal.worker.Folders;
import dev.landfall.internal.worker.Resources;
import dev.landfall.internal.worker.WorkerAddress;
import dev.landfall.internal.worker.WorkerFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Constants;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one worker running in this TaskManager, with a folder and a port: it starts a process, and
 * another after a back-off whenever that has died. Thread safe.
 */
final class WorkerSlot {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerSlot.class);
  private static final Duration FIRST_BACKOFF = Duration.ofMillis(100);

  /** It is also how long a process must live for its successor to get the first back-off again. */
  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(10);

  /** Linux allows the address of a socket 107 bytes, and macOS 103. */
  private static final int MAX_SOCKET_FOLDER_BYTES = 60;

  private final Plan plan;
  private final int index;
  private final String name;
  private final Machine machine;
  private final WorkerLimits limits;
  private final RunStats stats;
  private final WorkerProcess.Listener listener;
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final CompletableFuture<Void> termination = new CompletableFuture<>();
  private volatile @Nullable WorkerState state;
  private volatile @Nullable WorkerProcess process;
  private @Nullable Duration stopLimit;

  /** Only the slot's thread uses these, which the first start that succeeds leaves set. */
  private final List<Path> folders = new ArrayList<>();

  private @Nullable WorkerBundle bundle;
  private @Nullable WorkerPort port;

  /** {@code stats} gets the reasons for which processes have died. */
  WorkerSlot(
      Plan plan, int index, Machine machine, RunStats stats, WorkerProcess.Listener listener) {
    this.plan = plan;
    this.index = index;
    this.machine = machine;
    this.stats = stats;
    this.listener = listener;
    name = plan.submission().name() + " worker " + index;
    limits = WorkerLimits.of(plan.submission().conf());
  }

  void start() {
    Daemons.start(name, this::run);
  }

  /** Is null until the worker has a port. */
  @Nullable WorkerState state() {
    return state;
  }

  /** Returns the process, if one is serving now. */
  @Nullable WorkerProcess serving() {
    WorkerProcess latest = process;
    return latest != null && latest.isServing() ? latest : null;
  }

  /** Begins to end the worker for good. A later call may shorten the limit. */
  synchronized void stop(Duration limit) {
    stopLimit = limit;
    stopping.countDown();
    WorkerProcess latest = process;
    if (latest != null) {
      latest.stop("It did not stop within " + limit.toSeconds() + " seconds", limit);
    }
  }

  /** Completes when no process and no file is left. */
  CompletableFuture<Void> termination() {
    return termination;
  }

  private void run() {
    try {
      Duration backoff = Duration.ZERO;
      while (!stopping.await(backoff.toMillis(), TimeUnit.MILLISECONDS)) {
        long startNanos = System.nanoTime();
        Optional<String> failure = runProcess();
        if (stopping.getCount() == 0) {
          failure.ifPresent(
              reason -> LOG.warn("[{}] The worker has not stopped in order. {}", name, reason));
        } else {
          String reason = failure.orElse("It exited with status 0");
          boolean isRepeat =
              !backoff.isZero() && System.nanoTime() - startNanos < LONGEST_BACKOFF.toNanos();
          backoff =
              isRepeat
                  ? Collections.min(List.of(backoff.multipliedBy(2), LONGEST_BACKOFF))
                  : FIRST_BACKOFF;
          LOG.error(
              "[{}] The worker has died, and is replaced in {} ms. {}",
              name,
              backoff.toMillis(),
              reason);
          stats.report(
              Constants.SYSTEM_COMPONENT_ID,
              "Worker %d on %s has died. %s".formatted(index, machine.host(), reason));
          listener.onChange();
        }
      }
    } catch (InterruptedException e) {
      LOG.error("[{}] Its supervisor was interrupted", name, e);
    } finally {
      folders.forEach(Folders::remove);
      Optional.ofNullable(port).ifPresent(Closing::quietly);
      termination.complete(null);
    }
  }

  /** Returns why the process has ended, or could not start. */
  private Optional<String> runProcess() throws InterruptedException {
    WorkerProcess started;
    try {
      started = launch();
    } catch (IOException | RuntimeException e) {
      bundle = null;
      return Optional.of("It could not be started: " + e);
    }
    started.awaitLoss(limits);
    if (!started.hasConnected()) {
      bundle = null; // A cleaner of temporary folders may have removed its files.
    }
    // The links close first, so that no tuple is lost after the others are told.
    listener.onChange();
    if (stopping.getCount() > 0) {
      renewState();
    }
    return started.awaitEnd(limits);
  }

  private WorkerProcess launch() throws IOException {
    if (port == null) {
      port = WorkerPort.reserve();
      renewState();
    }
    if (bundle == null) {
      bundle = install();
    }
    WorkerFolder folder = new WorkerFolder(folders.get(0));
    Launch launch = new Launch(index, folder, folders.get(1), UUID.randomUUID().toString());
    WorkerCommand command =
        new WorkerCommand(plan, machine, requireNonNull(port).number(), bundle, launch);
    Folders.remove(folder.workingDirectory());
    Files.createDirectories(folder.temp());
    Files.createDirectories(Path.of(folder.pidDir()));
    Files.createSymbolicLink(
        folder.workingDirectory().resolve(ConfigUtils.RESOURCES_SUBDIR), folder.resources());
    Files.createSymbolicLink(
        folder.workingDirectory().resolve("artifacts"),
        Files.createDirectories(command.artifacts()));
    WorkerProcess started = new WorkerProcess(name, launch, command.build(), listener);
    synchronized (this) {
      process = started;
      if (stopLimit != null) {
        stop(stopLimit);
      }
    }
    return started;
  }

  /** Makes the worker's folder and that of its sockets. Only this JVM's user can enter either. */
  private WorkerBundle install() throws IOException {
    folders.forEach(Folders::remove);
    folders.clear();
    Path root = Files.createTempDirectory(machine.temp().toAbsolutePath(), "landfall-worker-");
    folders.add(root);
    boolean isShort = root.toString().getBytes(UTF_8).length <= MAX_SOCKET_FOLDER_BYTES;
    folders.add(Files.createTempDirectory(isShort ? root : Path.of("/tmp"), "landfall-link-"));
    WorkerFolder folder = new WorkerFolder(root);
    Files.write(folder.plan(), Utils.javaSerialize(plan));
    WorkerBundle extracted = WorkerBundle.extract(WorkerSlot.class.getClassLoader(), root);
    List<Path> withResources = new ArrayList<>();
    for (Path jar : extracted.jars()) {
      if (Resources.areIn(jar)) {
        withResources.add(jar);
      }
    }
    Resources.copy(withResources, Files.createDirectory(folder.resources()));
    return extracted;
  }

  private void renewState() {
    state =
        new WorkerState(
            new WorkerAddress(machine.host(), requireNonNull(port).number()),
            ThreadLocalRandom.current().nextLong());
    listener.onChange();
  }
}
