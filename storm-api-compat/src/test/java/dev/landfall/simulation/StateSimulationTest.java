package dev.landfall.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StateSimulationTest {
  private static final int SEEDS = Integer.getInteger("landfall.simulation.seeds", 150);
  private static final int FIRST = Integer.getInteger("landfall.simulation.first", 0);

  @Test
  void anAckedIdIsInACheckpointWhateverFailsAndWhen() {
    List<Plan> plans = IntStream.rangeClosed(1, 3).mapToObj(StateSimulation::planFor).toList();
    Map<String, Integer> faults = new TreeMap<>();
    for (int seed = FIRST; seed < FIRST + SEEDS; seed++) {
      var simulation = new StateSimulation(plans.get(seed % plans.size()), seed);

      assertThat(simulation.run()).as("seed %d", seed).isEmpty();
      simulation.faults.forEach((fault, count) -> faults.merge(fault, count, Integer::sum));
    }

    if (SEEDS >= 100) {
      assertThat(faults)
          .as("each fault at each phase")
          .hasSize(StateSimulation.Fault.values().length * StateSimulation.Phase.values().length);
    }
  }
}
