package dev.landfall.conformance.internal.harness;

import dev.landfall.conformance.Difference;
import dev.landfall.conformance.Engine;
import dev.landfall.conformance.internal.engines.Engines;
import dev.landfall.conformance.internal.trace.Trace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One engine as a rule sees it: it runs {@link Experiment}s and returns their traces. All rules
 * share one instance for each engine, from any thread.
 */
public final class EngineUnderTest {
  private final Engine engine;
  private final EnginePool clusters;
  private final Semaphore sharedProcessPermits;
  private final Semaphore ownProcessPermits;
  private final AtomicInteger names = new AtomicInteger();
  private final Map<Experiment, FutureTask<Trace>> observed = new ConcurrentHashMap<>();
  private final Map<Experiment, FutureTask<Trace>> observedAgain = new ConcurrentHashMap<>();
  private final Map<Integer, DrpcServerProcess> drpcServers = new HashMap<>();
  private @Nullable EngineProcess shared;
  private @Nullable StormServices services;

  EngineUnderTest(Engine engine, EnginePool clusters) {
    this.engine = engine;
    this.clusters = clusters;
    // Storm's daemons spend most of a short run waiting for their one-second timers.
    sharedProcessPermits = new Semaphore(engine.name().equals(Engines.ORACLE) ? 5 : 2, true);
    // A cluster runs two topologies at a time, whichever process submits them. Two more may still
    // be ending.
    ownProcessPermits = engine.isCluster() ? sharedProcessPermits : new Semaphore(1, true);
  }

  /** Returns real Storm, to compare with. */
  public EngineUnderTest oracle() {
    return clusters.get(Engines.ORACLE);
  }

  /** Returns the settings of this run of the suite. */
  public Settings settings() {
    return clusters.settings();
  }

  /**
   * Returns whether topologies run as under {@code storm jar}, and not as under {@code storm
   * local}.
   */
  public boolean isCluster() {
    return engine.isCluster();
  }

  /** Returns whether the engine claims to depart from Storm in this way. */
  public boolean claims(Difference difference) {
    return engine.differences().contains(difference);
  }

  /** Runs an experiment only the first time that it is asked for, so that rules can share it. */
  public Trace observe(Experiment experiment) {
    return once(observed, experiment, () -> run(experiment));
  }

  /**
   * Returns real Storm's trace of an experiment, to compare with what {@link #observe} returns. If
   * this engine is Storm itself, the trace comes from a second run. The comparison then shows that
   * the rule demands only what Storm does every time.
   */
  public Trace observeOnStorm(Experiment experiment) {
    return engine.name().equals(Engines.ORACLE)
        ? once(observedAgain, experiment, () -> run(experiment))
        : oracle().observe(experiment);
  }

  /**
   * Like {@link #observe}, but an engine that offers groupings to native programs runs its native
   * program instead, which applies the same groupings as {@code asTopology}.
   */
  public Trace observeNativeProgram(Experiment asTopology) {
    return Engines.hasNativeProgram(engine)
        ? once(observed, asTopology, this::runNativeProgram)
        : observe(asTopology);
  }

  /**
   * Runs an experiment in the engine's shared process, and returns what was recorded until the
   * experiment returned.
   */
  public Trace run(Experiment experiment) {
    return withPermit(
        sharedProcessPermits,
        () ->
            conduct(
                run -> {
                  experiment.conduct(run);
                  run.awaitIdleTasks();
                },
                sharedProcess()));
  }

  /** Runs an experiment that ends the process, in a process of its own. */
  public Trace runAlone(int ttlSecs, Experiment experiment) {
    return runAlone(ttlSecs, "", experiment);
  }

  /** Runs an experiment in a process of its own, with {@code yaml} added to storm.yaml. */
  public Trace runAlone(int ttlSecs, String yaml, Experiment experiment) {
    return withPermit(
        ownProcessPermits,
        () -> {
          try (EngineProcess process = start(ttlSecs, yaml)) {
            return conduct(experiment, process);
          }
        });
  }

  /** Returns the engine's DRPC server with that timeout, which the rules share. */
  public synchronized DrpcServerProcess drpcServer(int timeoutSecs) {
    return drpcServers.computeIfAbsent(
        timeoutSecs,
        unused -> {
          try {
            return new DrpcServerProcess(
                engine,
                clusters.jar(),
                clusters.newDirectory(engine.name() + "-drpc" + timeoutSecs),
                timeoutSecs);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  synchronized void stop() {
    drpcServers.values().forEach(DrpcServerProcess::close);
    if (shared != null) {
      shared.close();
    }
    if (services != null) {
      services.close();
    }
  }

  private static Trace once(
      Map<Experiment, FutureTask<Trace>> traces, Experiment key, Callable<Trace> work) {
    FutureTask<Trace> result = traces.computeIfAbsent(key, unused -> new FutureTask<>(work));
    result.run();
    return Waiting.result(result);
  }

  private Trace runNativeProgram() {
    Path directory = clusters.newDirectory(engine.name() + "-adapter");
    return withPermit(
        ownProcessPermits,
        () -> {
          try {
            return NativeProgram.run(Engines.nativeProgram(engine, directory), directory);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static Trace withPermit(Semaphore permits, Supplier<Trace> work) {
    permits.acquireUninterruptibly();
    try {
      return work.get();
    } finally {
      permits.release();
    }
  }

  private Trace conduct(Experiment experiment, EngineProcess process) {
    String name = (isCluster() ? engine.name() : "topology") + names.incrementAndGet();
    try (var run =
        new TopologyRun(
            name,
            clusters.newDirectory(engine.name() + "-" + name),
            process,
            settings().patience(),
            isCluster())) {
      experiment.conduct(run);
      return run.trace();
    }
  }

  /**
   * Starts the shared process again if it has died, so that only the rules that were using it fail.
   */
  private synchronized EngineProcess sharedProcess() {
    if (shared == null || !shared.isAlive()) {
      shared = start(0, "");
    }
    return shared;
  }

  private EngineProcess start(int ttlSecs, String yaml) {
    Path directory = clusters.newDirectory(engine.name() + "-process" + names.incrementAndGet());
    return EngineProcess.start(
        engine, clusters.jar(), ttlSecs, directory, yaml + (isCluster() ? services().yaml() : ""));
  }

  private synchronized StormServices services() {
    if (services == null) {
      try {
        services =
            new StormServices(clusters.jar(), clusters.newDirectory(engine.name() + "-services"));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return services;
  }
}
