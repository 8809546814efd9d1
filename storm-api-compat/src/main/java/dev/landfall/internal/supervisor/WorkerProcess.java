package dev.landfall.internal.supervisor;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.internal.link.Closing;
import dev.landfall.internal.link.Connection;
import dev.landfall.internal.link.ControlLink;
import dev.landfall.internal.link.ControlMessage;
import dev.landfall.internal.link.Daemons;
import dev.landfall.internal.link.Launch;
import dev.landfall.internal.link.WorkerLimits;
import dev.landfall.internal.worker.Subprocesses;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One JVM of a worker, from its start to its end. Thread safe. */
final class WorkerProcess {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerProcess.class);
  private static final Duration TICK = Duration.ofMillis(250);

  private static final int TICKS_PER_SURVEY = 8;

  /** A process halts itself at its limit. It is killed this much later, in case it is frozen. */
  private static final Duration KILL_MARGIN = Duration.ofMillis(500);

  /** Is told of the process, from any of its threads. */
  interface Listener {
    /** It has begun or ceased to {@link #isServing}. */
    void onChange();

    void onMessage(WorkerProcess from, ControlMessage message);
  }

  private final String name;
  private final Launch launch;
  private final Listener listener;
  private final ServerSocketChannel server;
  private final Process process;
  private final WorkerOutput output;
  private final Thread outputThread;
  private final Thread controlThread;

  /** Completes when the process is of no more use, with the reason if its exit will not tell it. */
  private final CompletableFuture<String> loss = new CompletableFuture<>();

  private volatile @Nullable ControlLink control;
  private volatile @Nullable String crash;

  /** Counted in ticks, so that a pause of the TaskManager itself is not held against the worker. */
  private final AtomicLong silentTicks = new AtomicLong();

  /**
   * Noted while it lives, for those that clear their environment. Only the watching thread uses it.
   */
  private final Set<ProcessHandle> descendants = new HashSet<>();

  private long killAtNanos;
  private boolean hasDeadline;

  WorkerProcess(String name, Launch launch, ProcessBuilder command, Listener listener)
      throws IOException {
    this.name = name;
    this.launch = launch;
    this.listener = listener;
    server = Connection.listen(launch.supervisorSocket());
    try {
      process = command.start();
    } catch (IOException e) {
      server.close();
      throw e;
    }
    Closing.quietly(process.getOutputStream());
    output = new WorkerOutput(name);
    outputThread = Daemons.start(name + "-output", () -> output.copy(process.getInputStream()));
    controlThread = new Thread(this::receiveAll, "landfall-" + name + "-control-in");
    controlThread.setDaemon(true);
    LOG.info("[{}] Started as process {}", name, process.pid());
  }

  /** Whether it has connected, and has neither failed nor been told to stop. */
  boolean isServing() {
    return control != null && !loss.isDone();
  }

  boolean hasConnected() {
    return control != null;
  }

  Connection connect() throws IOException {
    return Connection.to(launch.workerSocket());
  }

  void send(ControlMessage message) {
    ControlLink link = control;
    if (link != null) {
      link.send(message);
    }
  }

  /** Gives the process up, and has it clean up and exit within {@code limit}. */
  void stop(String reason, Duration limit) {
    if (control == null) {
      killIn(Duration.ZERO); // It has run none of the user's code yet.
    }
    send(new ControlMessage.Stop(limit));
    killIn(limit.plus(KILL_MARGIN));
    loss.complete(reason);
  }

  /** Tells of a link that has broken by itself, as it does when the process dies. */
  void onBrokenLink(IOException cause) {
    loss.complete("A link to it broke (" + cause + ")");
  }

  /** Watches the process until it is of no more use. */
  void awaitLoss(WorkerLimits limits) throws InterruptedException {
    controlThread.start();
    for (long tick = 0; !loss.isDone() && process.isAlive(); tick++) {
      if (tick % TICKS_PER_SURVEY == 0) {
        noteDescendants();
      }
      send(new ControlMessage.Ping());
      Duration limit = control == null ? limits.start() : limits.silence();
      if (TICK.multipliedBy(silentTicks.getAndIncrement()).compareTo(limit) > 0) {
        loss.complete(
            "It was silent for %d seconds, and has been killed".formatted(limit.toSeconds()));
        killIn(Duration.ZERO);
      }
      try {
        loss.get(TICK.toMillis(), TimeUnit.MILLISECONDS);
      } catch (ExecutionException | TimeoutException stillOfUse) {
        // The next tick follows.
      }
    }
    loss.complete("");
  }

  /**
   * Waits for the exit, ends whatever is left of the process and its subprocesses, and returns why
   * it has ended, unless it has stopped in order.
   */
  Optional<String> awaitEnd(WorkerLimits limits) throws InterruptedException {
    if (!hasDeadline()) {
      stop("", limits.afterCrash());
    }
    noteDescendants();
    while (process.isAlive() && !isOverdue()) {
      send(new ControlMessage.Ping());
      process.waitFor(TICK.toMillis(), TimeUnit.MILLISECONDS);
    }
    boolean isKilled = process.isAlive();
    // Unlike the process's own method, this leaves its output readable.
    process.toHandle().destroyForcibly();
    int status = process.waitFor();
    new Subprocesses(List.copyOf(descendants)).end();
    launch.endSubprocesses();
    Closing.quietly(server);
    outputThread.join(TICK.toMillis());
    controlThread.join(TICK.toMillis());
    Optional.ofNullable(control).ifPresent(Closing::quietly);
    if (crash != null || isKilled) {
      return Optional.of(requireNonNullElse(crash, loss.join()));
    }
    return status == 0
        ? Optional.empty()
        : Optional.of(
            "It exited with status %d. Its last output was:%n%s"
                .formatted(status, output.lastLines()));
  }

  private void noteDescendants() {
    descendants.removeIf(each -> !each.isAlive());
    process.descendants().forEach(descendants::add);
  }

  private synchronized boolean isOverdue() {
    return System.nanoTime() - killAtNanos >= 0;
  }

  private synchronized boolean hasDeadline() {
    return hasDeadline;
  }

  private synchronized void killIn(Duration time) {
    long at = System.nanoTime() + time.toNanos();
    if (!hasDeadline || at - killAtNanos < 0) {
      killAtNanos = at;
    }
    hasDeadline = true;
  }

  private void receiveAll() {
    try (server) {
      ControlLink link = new ControlLink(new Connection(server.accept()), name);
      server.close();
      control = link;
      silentTicks.set(0);
      listener.onChange();
      link.receiveAll(this::receive);
    } catch (IOException e) {
      onBrokenLink(e);
    }
  }

  private void receive(ControlMessage message) {
    silentTicks.set(0);
    listener.onMessage(this, message);
    if (message instanceof ControlMessage.Crash told) {
      crash = told.reason();
      loss.complete(told.reason());
    }
  }
}
