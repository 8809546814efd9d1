package dev.landfall.internal.state;

import dev.landfall.internal.plan.Confs;
import java.time.Duration;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.storm.Config;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.storm.utils.ObjectReader;

/**
 * The wait of a deactivated topology for a whole checkpoint of Storm's. Its tuple follows all
 * earlier ones through the bolts, and is acked only when their effect is durable.
 */
public final class LastCheckpoint {
  /** A prepare and a commit, after those of a checkpoint that may have begun too early. */
  private static final int ACKS = 4;

  private static final Duration POLL = Duration.ofMillis(100);

  private LastCheckpoint() {}

  /**
   * Returns false if none completes within the message timeout, or the count says that none will.
   *
   * @param acks counts those of the checkpoint spout, or is negative once the run has failed
   */
  public static boolean await(Map<String, Object> conf, LongSupplier acks) {
    Duration limit =
        Confs.messageTimeout(conf)
            .plusMillis(
                2 * ObjectReader.getLong(conf.get(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL), 0L));
    long start = System.nanoTime();
    long count = acks.getAsLong();
    long wanted = count + ACKS;
    while (count >= 0 && count < wanted && System.nanoTime() - start < limit.toNanos()) {
      Uninterruptibles.sleepUninterruptibly(POLL);
      count = acks.getAsLong();
    }
    return count >= wanted;
  }
}
