package dev.landfall.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.landfall.driver.Call;
import dev.landfall.internal.plan.Plan;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * Runs random topologies under random faults. Each root must be acked or failed exactly once, and
 * failed only for a cause; an acked root must have lost no tuple; each tuple must come at most
 * once, and in its sender's order; and once the faults are over every input must be acked.
 *
 * <p>The system properties {@code landfall.simulation.first} and {@code landfall.simulation.seeds}
 * choose other seeds than 0 to 999.
 */
class SimulationTest {
  /** Planning a topology takes longer than running it, so several seeds share each. */
  private static final int SEEDS_PER_TOPOLOGY = 10;

  @Test
  void everySeedKeepsStormsGuarantees() {
    long first = Long.getLong("landfall.simulation.first", 0);
    long end = first + Long.getLong("landfall.simulation.seeds", 1000);
    Plan plan = null;
    for (long seed = first; seed < end; seed++) {
      if (plan == null || seed % SEEDS_PER_TOPOLOGY == 0) {
        plan = RandomTopology.of(seed / SEEDS_PER_TOPOLOGY);
      }
      Simulation simulation = new Simulation(plan, seed);
      assertThatCode(() -> assertThat(simulation.run()).isEmpty())
          .as("seed %d", seed)
          .doesNotThrowAnyException();
    }
  }

  @Test
  void aSeedAlwaysGivesTheSameRunAndAnotherSeedAnother() {
    for (int seed = 0; seed < 10; seed++) {
      assertThat(callsOf(seed, seed))
          .isEqualTo(callsOf(seed, seed))
          .isNotEqualTo(callsOf(seed, seed + 1));
    }
  }

  @Test
  void aRunStartsNoThread() {
    Plan plan = RandomTopology.of(1);
    Set<Thread> before = Thread.getAllStackTraces().keySet();

    new Simulation(plan, 1).run();

    assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(before);
  }

  private static List<String> callsOf(long topology, long seed) {
    Simulation simulation = new Simulation(RandomTopology.of(topology), seed);
    simulation.run();
    return simulation.calls().stream()
        .map(
            call ->
                call.time()
                    + " "
                    + call.task()
                    + " "
                    + call.method()
                    + (call.method() == Call.Method.OPEN ? "" : call.value()))
        .toList();
  }
}
