package dev.landfall.internal.supervisor;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.blobstore.MappedBlob;
import dev.landfall.internal.link.Closing;
import dev.landfall.internal.link.Daemons;
import dev.landfall.internal.link.Launch;
import dev.landfall.internal.link.WorkerLimits;
import dev.landfall.internal.link.WorkerState;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.worker.WorkerAddress;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.storm.utils.ObjectReader;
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

  private static final String BLOB_INTERVAL = "supervisor.localizer.update.blob.interval.secs";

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

  private volatile @Nullable WorkerInstallation installation;

  /** The process that has been stopped for a new blob, which is no failure. */
  private volatile @Nullable WorkerProcess outdated;

  private final AtomicLong deaths = new AtomicLong();

  /** Only the slot's thread uses it. */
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
    if (plan.submission().conf().get(Config.TOPOLOGY_BLOBSTORE_MAP) != null) {
      Daemons.start(name + "-blobs", this::followBlobs);
    }
  }

  /** How many of its processes have died, or could not start. */
  long deaths() {
    return deaths.get();
  }

  Map<String, Long> blobVersions() {
    WorkerInstallation files = installation;
    return files == null ? Map.of() : files.blobVersions();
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
        } else if (outdated != null && outdated.equals(process)) {
          outdated = null;
          backoff = Duration.ZERO;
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
          deaths.incrementAndGet();
          stats.report(
              Constants.SYSTEM_COMPONENT_ID,
              "Worker %d on %s has died. %s".formatted(index, machine.host(), reason));
          listener.onChange();
        }
      }
    } catch (InterruptedException e) {
      LOG.error("[{}] Its supervisor was interrupted", name, e);
    } finally {
      uninstall();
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
      uninstall();
      return Optional.of("It could not be started: " + e);
    }
    started.awaitLoss(limits);
    // The links close first, so that no tuple is lost after the others are told.
    listener.onChange();
    if (stopping.getCount() > 0) {
      renewState();
    }
    Optional<String> failure = started.awaitEnd(limits);
    if (!started.hasConnected()) {
      uninstall(); // A cleaner of temporary folders may have removed its files.
    }
    return failure;
  }

  private WorkerProcess launch() throws IOException {
    if (port == null) {
      port = WorkerPort.reserve();
      renewState();
    }
    WorkerInstallation files = installation;
    if (files == null) {
      files = new WorkerInstallation(plan, machine);
      installation = files;
    }
    Launch launch = files.newLaunch(index);
    WorkerProcess started =
        new WorkerProcess(
            name, launch, files.prepare(launch, requireNonNull(port).number()), listener);
    synchronized (this) {
      process = started;
      if (stopLimit != null) {
        stop(stopLimit);
      }
    }
    return started;
  }

  private void uninstall() {
    Optional.ofNullable(installation).ifPresent(WorkerInstallation::remove);
    installation = null;
  }

  private void followBlobs() {
    Map<String, Object> conf = plan.submission().conf();
    int seconds = Math.max(1, ObjectReader.getInt(conf.get(BLOB_INTERVAL), 30));
    while (!Uninterruptibles.awaitUninterruptibly(stopping, seconds, TimeUnit.SECONDS)) {
      WorkerInstallation files = installation;
      if (files != null) {
        MappedBlob.allIn(conf).forEach(blob -> update(files, blob));
      }
    }
  }

  private void update(WorkerInstallation files, MappedBlob blob) {
    try {
      if (files.update(blob)) {
        LOG.info("[{}] Has a new version of the blob \"{}\"", name, blob.key());
        WorkerProcess running = process;
        if (blob.restartsWorker() && running != null) {
          outdated = running;
          running.stop("It did not stop for a new blob", limits.stop());
        }
        listener.onChange();
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn("[{}] Keeps its copy of the blob \"{}\". {}", name, blob.key(), e.toString());
      stats.report(
          Constants.SYSTEM_COMPONENT_ID,
          "Worker %d keeps its copy of the blob \"%s\". %s".formatted(index, blob.key(), e));
    }
  }

  private void renewState() {
    state =
        new WorkerState(
            new WorkerAddress(machine.host(), requireNonNull(port).number()),
            ThreadLocalRandom.current().nextLong());
    listener.onChange();
  }
}
