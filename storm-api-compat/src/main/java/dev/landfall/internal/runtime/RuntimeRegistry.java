package dev.landfall.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.storm.shade.com.google.common.base.Suppliers;

/**
 * This JVM's runs, by run id. Engine code reaches a JVM only in serialized form, and finds here the
 * runtime that it shares with the job's other operators or transforms. Thread safe.
 */
public final class RuntimeRegistry {
  private static final class Entry {
    final HostedRun run;

    /** How many engine instances hold each runtime. */
    final Map<TopologyRuntime, Integer> holders = new HashMap<>();

    /** Whether the entry stays while the run has no runtime. */
    boolean isKept;

    Entry(Plan plan, RunMode mode) {
      run = new HostedRun(plan, mode, new JvmServices());
    }
  }

  private static final Map<String, Entry> RUNS = new HashMap<>();

  private RuntimeRegistry() {}

  /** Enters a run that this JVM is about to launch. It stays until {@link #unregister}. */
  public static synchronized HostedRun register(Plan plan, RunMode mode) {
    Entry entry = new Entry(plan, mode);
    entry.isKept = true;
    RUNS.put(plan.runId(), entry);
    return entry.run;
  }

  /** Returns a run that has been {@link #register}ed. */
  public static synchronized HostedRun registered(Plan plan) {
    return requireNonNull(RUNS.get(plan.runId())).run;
  }

  public static synchronized void unregister(Plan plan) {
    Entry entry = requireNonNull(RUNS.get(plan.runId()));
    entry.isKept = false;
    removeIfUnused(plan.runId(), entry);
  }

  /**
   * Returns the runtime, which lives until each caller has called {@link #release}.
   *
   * @param attempt differs after the engine has restarted the job, so that no executor or batch of
   *     the earlier attempt is used again
   */
  public static synchronized TopologyRuntime acquire(PackedPlan packed, int attempt) {
    return hold(packed, attempt, 1);
  }

  /**
   * The same for an engine that does not number its attempts, and may drop a holder without
   * releasing it. A runtime that has failed is shut down and replaced, or it would fail each later
   * attempt in this JVM too.
   */
  public static TopologyRuntime acquireUnfailed(PackedPlan packed) {
    while (true) {
      TopologyRuntime failed;
      synchronized (RuntimeRegistry.class) {
        failed =
            Optional.ofNullable(RUNS.get(packed.runId()))
                .flatMap(entry -> entry.run.findRuntime(0))
                .filter(runtime -> !packed.mode().isLocal() && runtime.state().failure().isDone())
                .orElse(null);
        if (failed == null) {
          return acquire(packed, 0);
        }
      }
      shutDown(failed);
      remove(failed);
    }
  }

  /** Returns the runtime without holding it, for code that an engine may never close. */
  public static synchronized TopologyRuntime borrow(PackedPlan packed, int attempt) {
    return hold(packed, attempt, 0);
  }

  /** The last holder's call shuts the runtime down. */
  public static void release(TopologyRuntime runtime) {
    synchronized (RuntimeRegistry.class) {
      Entry entry = RUNS.get(runtime.plan().runId());
      Integer left =
          entry == null
              ? null
              : entry.holders.computeIfPresent(runtime, (unused, count) -> count - 1);
      if (left == null || left > 0) {
        return;
      }
      remove(runtime);
    }
    shutDown(runtime);
  }

  private static TopologyRuntime hold(PackedPlan packed, int attempt, int holders) {
    Supplier<Plan> plan = Suppliers.memoize(packed::unpack);
    Entry entry =
        Objects.requireNonNullElseGet(
            RUNS.get(packed.runId()), () -> new Entry(plan.get(), packed.mode()));
    TopologyRuntime runtime = entry.run.runtimeOf(attempt, plan);
    RUNS.put(packed.runId(), entry);
    entry.holders.merge(runtime, holders, Integer::sum);
    return runtime;
  }

  private static synchronized void remove(TopologyRuntime runtime) {
    Entry entry = RUNS.get(runtime.plan().runId());
    if (entry != null) {
      entry.holders.remove(runtime);
      entry.run.remove(runtime);
      removeIfUnused(runtime.plan().runId(), entry);
    }
  }

  private static void removeIfUnused(String runId, Entry entry) {
    if (!entry.isKept && entry.holders.isEmpty()) {
      RUNS.remove(runId);
    }
  }

  private static void shutDown(TopologyRuntime runtime) {
    runtime.shutDown();
    if (runtime.state().mayRestart()) {
      runtime.awaitExecutors();
    }
  }
}
