package org.apache.storm;

import dev.landfall.internal.drpc.DrpcService;
import org.apache.storm.metric.StormMetricsRegistry;
import org.jspecify.annotations.NullMarked;

/** A DRPC server within this JVM, for a {@code DRPCSpout} that is given it. */
@NullMarked
public class LocalDRPC extends DrpcService {
  /** Starts it. A request waits for at most {@code drpc.request.timeout.secs}. */
  public LocalDRPC() {}

  /** Starts it in the same way. It adds no meters to the registry. */
  public LocalDRPC(StormMetricsRegistry registry) {}
}
