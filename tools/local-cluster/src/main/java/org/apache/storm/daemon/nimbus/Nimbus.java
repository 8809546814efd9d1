package org.apache.storm.daemon.nimbus;

import dev.landfall.internal.nimbus.InProcessCluster;
import dev.landfall.internal.nimbus.LocalNimbus;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.NullMarked;

/**
 * The Nimbus of a {@code LocalCluster}, under the name that compiled tests link to. It has the
 * calls of the Thrift API, and none of the daemon's insides.
 */
@NullMarked
public class Nimbus extends LocalNimbus {
  /** Is for {@code LocalCluster}. A test gets its Nimbus from {@code getNimbus}. */
  public Nimbus(InProcessCluster cluster) {
    super(cluster);
  }

  /** Returns true at once, since a local cluster has no other Nimbus. */
  public boolean awaitLeadership(long timeout, TimeUnit unit) throws InterruptedException {
    return true;
  }
}
