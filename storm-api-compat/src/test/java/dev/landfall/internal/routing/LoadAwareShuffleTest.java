package dev.landfall.internal.routing;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LoadAwareShuffleTest {
  private static final Map<Integer, Long> EVEN = Map.of(1, 400L, 2, 400L, 3, 400L);

  private final Map<Integer, Double> loads = new HashMap<>(Map.of(1, 0.0, 2, 0.0, 3, 0.0));
  private final Map<Integer, Load> elsewhere = new HashMap<>();
  private long nanos;
  private final RoundRobinRouter shuffle =
      new RoundRobinRouter(List.of(1, 2, 3), new Random(1), () -> nanos);

  @BeforeEach
  void followLoad() {
    shuffle.followLoad(task -> elsewhere.getOrDefault(task, Load.exactly(loads.get(task))));
  }

  @Test
  void evenLoadKeepsTheSharesEvenHoweverHighItIs() {
    loads.putAll(Map.of(1, 1.0, 2, 0.97, 3, 1.0));

    assertThat(sharesAfterPeriods(30)).isEqualTo(EVEN);
  }

  @Test
  void aBurstKeepsTheSharesEven() {
    for (int burst = 0; burst < 5; burst++) {
      loads.put(2, 1.0);
      assertThat(sharesAfterPeriods(5)).isEqualTo(EVEN);
      loads.put(2, 0.0);
      assertThat(sharesAfterPeriods(5)).isEqualTo(EVEN);
    }
  }

  @Test
  void aTaskThatStaysBehindIsPassedOverUntilItHasCaughtUp() {
    loads.put(2, 0.2);
    assertThat(sharesAfterPeriods(10)).isEqualTo(Map.of(1, 600L, 3, 600L));

    loads.put(2, 0.0);
    assertThat(sharesAfterPeriods(1)).isEqualTo(EVEN);
  }

  @Test
  void aTaskOutOfSightIsNeitherPassedOverNorTakenForIdle() {
    elsewhere.put(1, Load.UNKNOWN);
    loads.putAll(Map.of(2, 0.9, 3, 0.9));
    assertThat(sharesAfterPeriods(30)).isEqualTo(EVEN);

    loads.put(3, 0.0);
    assertThat(sharesAfterPeriods(10)).isEqualTo(Map.of(1, 600L, 3, 600L));
  }

  @Test
  void aTaskElsewhereIsPassedOverOnlyForAQueueThatWillLast() {
    elsewhere.put(2, new Load(0, 0.9));
    assertThat(sharesAfterPeriods(30)).isEqualTo(EVEN);

    elsewhere.put(2, new Load(0.5, 0.9));
    assertThat(sharesAfterPeriods(10)).isEqualTo(Map.of(1, 600L, 3, 600L));
  }

  private Map<Integer, Long> sharesAfterPeriods(int periods) {
    for (int i = 0; i < periods; i++) {
      nanos += SlowTargets.PERIOD_NANOS;
      send();
    }
    return send().stream().collect(groupingBy(task -> task, counting()));
  }

  private List<Integer> send() {
    List<Integer> chosen = new ArrayList<>();
    for (int i = 0; i < 1200; i++) {
      shuffle.choose(9, List.of(), chosen);
    }
    return chosen;
  }
}
