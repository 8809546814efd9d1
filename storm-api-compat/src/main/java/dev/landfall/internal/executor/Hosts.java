package dev.landfall.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the {@link Host} of a run for engine code, which reaches a JVM only in serialized form. */
public final class Hosts {
  private record Key(String runId, int attempt) {}

  private static final class Lease {
    final Host host;
    int holders;

    Lease(Host host) {
      this.host = host;
    }
  }

  private static final Map<Key, Lease> LEASES = new HashMap<>();
  private static final Map<String, Supervision> LAUNCHED = new ConcurrentHashMap<>();

  /** A cluster job has a class loader of its own, so an entry ends with the job. */
  private static final Map<String, Supervision> STEERED = new ConcurrentHashMap<>();

  private Hosts() {}

  /**
   * Returns the host, which lives until each caller has called {@link #release}.
   *
   * @param attempt differs after the engine has restarted the job, so that no executor or batch of
   *     the earlier attempt is used again
   */
  public static synchronized Host acquire(PackedPlan packed, int attempt) {
    Lease lease =
        LEASES.computeIfAbsent(new Key(packed.runId(), attempt), key -> new Lease(newHost(packed)));
    lease.holders++;
    return lease.host;
  }

  /**
   * The same for an engine that does not number its attempts, and may drop a holder without a word.
   * A host that has failed is given up, or it would fail each later attempt in this JVM too.
   */
  public static Host acquireUnfailed(PackedPlan packed) {
    Key key = new Key(packed.runId(), 0);
    while (true) {
      Host failed;
      synchronized (Hosts.class) {
        Lease lease = LEASES.get(key);
        if (lease == null
            || lease.host.supervision().isLaunchedHere()
            || !lease.host.supervision().failure().isDone()) {
          return acquire(packed, 0);
        }
        failed = lease.host;
      }
      end(failed);
      synchronized (Hosts.class) {
        LEASES.values().removeIf(lease -> lease.host == failed);
      }
    }
  }

  /** Returns the host without holding it, for code that an engine may drop without a word. */
  public static synchronized Host borrow(PackedPlan packed, int attempt) {
    Host host = acquire(packed, attempt);
    requireNonNull(LEASES.get(new Key(packed.runId(), attempt))).holders--;
    return host;
  }

  public static void release(Host host) {
    boolean isLast;
    synchronized (Hosts.class) {
      isLast = LEASES.values().removeIf(lease -> lease.host == host && --lease.holders == 0);
    }
    if (isLast) {
      end(host);
    }
  }

  private static void end(Host host) {
    host.shutDown();
    if (host.supervision().mayRestart()) {
      host.awaitExecutors();
    }
  }

  /** Returns the hosts of a run that this JVM has now: at most one, but during a restart. */
  public static synchronized List<Host> of(Plan plan) {
    return LEASES.entrySet().stream()
        .filter(each -> each.getKey().runId().equals(plan.runId()))
        .map(each -> each.getValue().host)
        .toList();
  }

  /** Returns what all attempts of a steered run share in this JVM. */
  public static Supervision steered(Plan plan) {
    return STEERED.computeIfAbsent(
        plan.runId(), id -> new Supervision(plan, Supervision.Owner.STEWARD));
  }

  public static void launched(Plan plan, Supervision supervision) {
    LAUNCHED.put(plan.runId(), supervision);
  }

  public static void forget(Plan plan) {
    LAUNCHED.remove(plan.runId());
  }

  private static Host newHost(PackedPlan packed) {
    Plan plan = packed.unpack();
    Supervision launched = LAUNCHED.get(plan.runId());
    if (launched != null) {
      // Tasks that find the launch in their own JVM run on an embedded engine.
      return new Host(plan, launched, Locality.ONE_JVM);
    }
    Host host =
        new Host(
            plan,
            packed.isSteered()
                ? steered(plan).forAttempt()
                : new Supervision(plan, Supervision.Owner.ENGINE),
            packed.locality());
    if (host.supervision().isEnded()) {
      host.shutDown();
    }
    return host;
  }
}
