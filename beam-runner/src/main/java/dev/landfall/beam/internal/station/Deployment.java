package dev.landfall.beam.internal.station;

import dev.landfall.beam.internal.socket.SocketSettings;
import dev.landfall.internal.executor.Host;
import dev.landfall.internal.executor.Hosts;
import dev.landfall.internal.plan.PackedPlan;
import java.io.Serializable;

/**
 * What each transform holds, to find its run in whichever JVM it lands.
 *
 * @param isInLockstep whether it is the DirectRunner. That passes output on only at the end of a
 *     bundle, and closes readers early or never, so that only functions may keep the run alive
 */
public record Deployment(PackedPlan plan, SocketSettings sockets, boolean isInLockstep)
    implements Serializable {
  /** Returns this JVM's station, which the caller must close once. */
  public Station acquire() {
    // Beam does not number attempts. A restart tears all transforms down, and so ends the host.
    return stationOf(Hosts.acquire(plan, 0));
  }

  /** Returns this JVM's station, which the caller must not close. */
  public Station borrow() {
    return stationOf(Hosts.borrow(plan, 0));
  }

  private Station stationOf(Host host) {
    return host.engineState(Station.class, () -> new Station(host, sockets));
  }
}
