package dev.landfall.internal.worker;

import dev.landfall.internal.plan.Plan;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.storm.utils.ConfigUtils;

/** Names a worker as Storm does. Nothing listens on the port. */
public record WorkerAddress(String host, int port) implements Serializable {
  public static final int FIRST_PORT = 6700;
  private static final int FIRST_LOCAL_PORT = 1024;

  /** Returns the addresses, by worker, of workers that are no processes of their own. */
  public static List<WorkerAddress> inOneJvm(Plan plan) {
    int first = ConfigUtils.isLocalMode(plan.submission().conf()) ? FIRST_LOCAL_PORT : FIRST_PORT;
    return IntStream.range(0, plan.workerCount())
        .mapToObj(index -> new WorkerAddress("localhost", first + index))
        .toList();
  }
}
