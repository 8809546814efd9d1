package dev.landfall.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the {@link TopologyRuntime} of a run for engine code, which reaches a JVM only in
 * serialized form.
 */
public final class RuntimeRegistry {
  private record Key(String runId, int attempt) {}

  private static final class Lease {
    final TopologyRuntime runtime;
    int holders;

    Lease(TopologyRuntime runtime) {
      this.runtime = runtime;
    }
  }

  private static final Map<Key, Lease> LEASES = new HashMap<>();
  private static final Map<String, RunState> LAUNCHED = new ConcurrentHashMap<>();

  /** A cluster job has a class loader of its own, so an entry ends with the job. */
  private static final Map<String, RunState> STEERED = new ConcurrentHashMap<>();

  private RuntimeRegistry() {}

  /**
   * Returns the host, which lives until each caller has called {@link #release}.
   *
   * @param attempt differs after the engine has restarted the job, so that no executor or batch of
   *     the earlier attempt is used again
   */
  public static synchronized TopologyRuntime acquire(PackedPlan packed, int attempt) {
    Lease lease =
        LEASES.computeIfAbsent(
            new Key(packed.runId(), attempt), key -> new Lease(newRuntime(packed)));
    lease.holders++;
    return lease.runtime;
  }

  /**
   * The same for an engine that does not number its attempts, and may drop a holder without a word.
   * A host that has failed is given up, or it would fail each later attempt in this JVM too.
   */
  public static TopologyRuntime acquireUnfailed(PackedPlan packed) {
    Key key = new Key(packed.runId(), 0);
    while (true) {
      TopologyRuntime failed;
      synchronized (RuntimeRegistry.class) {
        Lease lease = LEASES.get(key);
        if (lease == null
            || lease.runtime.state().isLaunchedHere()
            || !lease.runtime.state().failure().isDone()) {
          return acquire(packed, 0);
        }
        failed = lease.runtime;
      }
      end(failed);
      synchronized (RuntimeRegistry.class) {
        LEASES.values().removeIf(lease -> lease.runtime == failed);
      }
    }
  }

  /** Returns the host without holding it, for code that an engine may drop without a word. */
  public static synchronized TopologyRuntime borrow(PackedPlan packed, int attempt) {
    TopologyRuntime runtime = acquire(packed, attempt);
    requireNonNull(LEASES.get(new Key(packed.runId(), attempt))).holders--;
    return runtime;
  }

  public static void release(TopologyRuntime runtime) {
    boolean isLast;
    synchronized (RuntimeRegistry.class) {
      isLast = LEASES.values().removeIf(lease -> lease.runtime == runtime && --lease.holders == 0);
    }
    if (isLast) {
      end(runtime);
    }
  }

  private static void end(TopologyRuntime runtime) {
    runtime.shutDown();
    if (runtime.state().mayRestart()) {
      runtime.awaitExecutors();
    }
  }

  /** Returns the hosts of a run that this JVM has now: at most one, but during a restart. */
  public static synchronized List<TopologyRuntime> of(Plan plan) {
    return LEASES.entrySet().stream()
        .filter(each -> each.getKey().runId().equals(plan.runId()))
        .map(each -> each.getValue().runtime)
        .toList();
  }

  /** Returns what all attempts of a cluster run share in this JVM. */
  public static RunState steered(Plan plan) {
    return STEERED.computeIfAbsent(plan.runId(), id -> new RunState(plan, RunState.Owner.STEWARD));
  }

  public static void launched(Plan plan, RunState state) {
    LAUNCHED.put(plan.runId(), state);
  }

  public static void forget(Plan plan) {
    LAUNCHED.remove(plan.runId());
  }

  private static TopologyRuntime newRuntime(PackedPlan packed) {
    Plan plan = packed.unpack();
    RunState launched = LAUNCHED.get(plan.runId());
    if (launched != null) {
      // Tasks that find the launch in their own JVM run on an embedded engine.
      return new TopologyRuntime(plan, launched, Locality.ONE_JVM);
    }
    TopologyRuntime runtime =
        new TopologyRuntime(
            plan,
            packed.isSteered()
                ? steered(plan).forAttempt()
                : new RunState(plan, RunState.Owner.ENGINE),
            packed.locality());
    if (runtime.state().isEnded()) {
      runtime.shutDown();
    }
    return runtime;
  }
}
