package dev.landfall.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.driver.FakeCheckpoints;
import dev.landfall.driver.PipedSpout;
import dev.landfall.driver.SteppedCheckpointSpout;
import dev.landfall.driver.TopologyTestDriver;
import dev.landfall.internal.plan.DurableState;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.state.InMemoryKeyValueStateProvider;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.streams.Pair;
import org.apache.storm.streams.StreamBuilder;
import org.apache.storm.streams.operations.mappers.ValueMapper;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseStatefulWindowedBolt;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.windowing.TupleWindow;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Storm's own users of state go on from a checkpoint, in a build in which all task ids have
 * shifted.
 */
class RedeployTest {
  private static final List<Object> RESULTS = new ArrayList<>();

  private Map<String, Map<String, byte[]>> saved = Map.of();
  private int ackers = 1;

  @BeforeEach
  void forgetResults() {
    RESULTS.clear();
  }

  @Test
  void aPersistentWindowKeepsItsTuples() {
    var window =
        new Summing()
            .withPersistence()
            .withWindow(BaseWindowedBolt.Count.of(3), BaseWindowedBolt.Count.of(1));

    run(windowed(window), 1L, 2L);
    run(windowed(window), 3L, 4L);

    assertThat(RESULTS)
        .containsExactly("[1] of 1", "[1, 2] of 4", "[1, 2, 3] of 10", "[2, 3, 4] of 19");
  }

  @Test
  void aStatefulWindowSkipsWhatItHadEvaluated() {
    var window =
        new Summing().withTumblingWindow(BaseWindowedBolt.Count.of(2)).withMessageIdField("n");

    run(windowed(window), 1L, 2L, 3L, 4L);
    run(windowed(window), 1L, 2L, 5L, 6L);

    assertThat(RESULTS).containsExactly("[1, 2] of 3", "[3, 4] of 10", "[5, 6] of 21");
  }

  @Test
  void theStreamsApiKeepsItsState() {
    var streams = new StreamBuilder();
    streams
        .newStream(new PipedSpout(), new ValueMapper<Long>(0))
        .mapToPair(value -> Pair.of("sum", value))
        .updateStateByKey(0L, Long::sum)
        .toPairStream()
        .forEach(pair -> RESULTS.add(pair.getSecond()));
    StormTopology topology = streams.build();

    run(topology, 1L, 2L);
    run(topology, 1L, 2L);

    assertThat(RESULTS).containsExactly(1L, 3L, 4L, 6L);
  }

  @Test
  void aProviderThatAComponentNamesIsLeftAlone() {
    var builder = new TopologyBuilder();
    builder.setSpout("spout", new PipedSpout());
    builder
        .setBolt("own", new DurableKeyValueStateTest.Idle())
        .shuffleGrouping("spout")
        .addConfiguration(
            Config.TOPOLOGY_STATE_PROVIDER, InMemoryKeyValueStateProvider.class.getName());
    builder.setBolt("default", new DurableKeyValueStateTest.Idle()).shuffleGrouping("spout");
    StormTopology topology = builder.createTopology();

    assertThat(DurableState.isWantedBy(TopologyTestDriver.planOf(topology, Map.of()))).isTrue();
    assertThat(
            DurableState.isWantedBy(
                TopologyTestDriver.planOf(
                    topology, Map.of(Config.TOPOLOGY_STATE_PROVIDER, "redis"))))
        .isFalse();
    assertThat(StateManifest.of(planOf(topology)).tasks())
        .containsOnlyKeys("default", "$checkpointspout");
  }

  @Test
  void stateThatDoesNotFitIsNamed() {
    var saved =
        StateManifest.parse(
            new StateManifest(
                    "a", Map.of("kept", List.of(1), "gone", List.of(2), "wider", List.of(3, 4)))
                .toJson());
    var next =
        new StateManifest(
            "a", Map.of("kept", List.of(7), "new", List.of(2), "wider", List.of(3, 4, 5)));

    assertThatThrownBy(() -> saved.requireFit(next))
        .hasMessageContainingAll(
            "\"gone\" is no longer", "\"wider\" had 2 tasks and now has 3", "--drop-state")
        .hasMessageNotContaining("kept");
    assertThat(saved.keysDroppedBy(next)).containsExactlyInAnyOrder("0:gone", "0:wider", "1:wider");
    assertThatThrownBy(() -> saved.requireFit(new StateManifest("b", saved.tasks())))
        .hasMessageContaining("is of topology \"a\"");
    assertThatThrownBy(() -> StateManifest.parse("{\"version\": 2}"))
        .hasMessageContaining("later Landfall");
  }

  private static StormTopology windowed(
      BaseStatefulWindowedBolt<KeyValueState<String, Long>> window) {
    var builder = new TopologyBuilder();
    builder.setSpout("spout", new PipedSpout());
    builder.setBolt("window", window).shuffleGrouping("spout");
    return builder.createTopology();
  }

  private Plan planOf(StormTopology topology) {
    return TopologyTestDriver.planOf(
        SteppedCheckpointSpout.in(topology),
        Map.of(
            Config.TOPOLOGY_STATE_PROVIDER,
            DurableState.PROVIDER,
            Config.TOPOLOGY_ACKER_EXECUTORS,
            ackers++));
  }

  private void run(StormTopology topology, Object... values) {
    Plan plan = planOf(topology);
    var driver = new TopologyTestDriver(plan, new RunMode.Cluster(), 1);
    var checkpoints = new FakeCheckpoints(plan, driver, 1, saved);
    topology.get_spouts().keySet().forEach(spout -> driver.pipeInput(spout, values));
    driver.advanceTime(Duration.ofSeconds(1));
    plan.components().forEach(component -> assertThat(driver.errors(component.id())).isEmpty());
    saved = checkpoints.completed();
  }

  private static final class Summing extends BaseStatefulWindowedBolt<KeyValueState<String, Long>> {
    private transient KeyValueState<String, Long> state;

    @Override
    public void initState(KeyValueState<String, Long> loaded) {
      state = loaded;
    }

    @Override
    public void execute(TupleWindow window) {
      List<Long> values = new ArrayList<>();
      window.get().forEach(tuple -> values.add(tuple.getLongByField("n")));
      state.put("sum", state.get("sum", 0L) + values.stream().mapToLong(Long::longValue).sum());
      RESULTS.add(values + " of " + state.get("sum"));
    }
  }
}
