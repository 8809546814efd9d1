package dev.landfall.driver;

import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.state.HeapTables;
import dev.landfall.internal.state.StateClient;
import dev.landfall.internal.state.StateStore;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * Hosts the product's {@link StateStore} as Flink would: behind late but ordered channels, with
 * checkpoints that take time, may fail or go unannounced, and are all that a restart leaves.
 */
public final class FakeCheckpoints {
  private final Plan plan;
  private final TopologyTestDriver driver;
  private final SplittableRandom random;
  private Map<String, Map<String, byte[]>> completed;
  private HeapTables tables;
  private StateStore store;
  private final Deque<Runnable> requests = new ArrayDeque<>();
  private final Deque<Runnable> replies = new ArrayDeque<>();
  private long checkpoints;
  private boolean isDown;

  /** The share of the checkpoints that fail. */
  public double failureRate;

  public FakeCheckpoints(
      Plan plan, TopologyTestDriver driver, long seed, Map<String, Map<String, byte[]>> saved) {
    this.plan = plan;
    this.driver = driver;
    random = new SplittableRandom(seed);
    completed = saved;
    restore();
    driver.connectState(record -> carry(requests, () -> tables.apply(store, record)));
    later(this::snapshot);
  }

  /** Returns the tables of the last checkpoint that has completed. */
  public Map<String, Map<String, byte[]>> completed() {
    return completed;
  }

  /** As when Flink restarts the state operator. */
  public void restart() {
    restore();
    isDown = true;
    StateStore restarted = store;
    later(
        () -> {
          if (restarted == store) {
            isDown = false;
            driver.stateClients().forEach(StateClient::resend);
          }
        });
  }

  private void restore() {
    requests.clear();
    replies.clear();
    tables = new HeapTables(plan, completed);
    store =
        new StateStore(
            plan,
            reply ->
                carry(
                    replies, () -> driver.stateClients().forEach(client -> client.receive(reply))));
  }

  private void snapshot() {
    long id = ++checkpoints;
    StateStore taker = store;
    var snapshot = tables.snapshot();
    taker.onSnapshot(id);
    later(
        () -> {
          if (taker == store && random.nextDouble() >= failureRate) {
            completed = snapshot;
            if (random.nextInt(5) > 0) {
              later(
                  () -> {
                    if (taker == store) {
                      taker.onComplete(id);
                    }
                  });
            }
          }
          later(this::snapshot);
        });
  }

  private void carry(Deque<Runnable> channel, Runnable delivery) {
    if (!isDown) {
      channel.add(delivery);
      later(() -> Optional.ofNullable(channel.poll()).ifPresent(Runnable::run));
    }
  }

  private void later(Runnable work) {
    driver.schedule(Duration.ofNanos(random.nextLong(4_000_000)), work);
  }
}
