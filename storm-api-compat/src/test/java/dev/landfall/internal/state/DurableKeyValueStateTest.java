package dev.landfall.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.driver.PipedSpout;
import dev.landfall.driver.TopologyTestDriver;
import dev.landfall.internal.plan.DurableState;
import dev.landfall.internal.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.Config;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class DurableKeyValueStateTest {
  private static final Plan PLAN = plan();
  private static final StateCodec CODEC =
      new StateCodec(PLAN.submission().conf(), null, Plan.class.getClassLoader());

  private HeapStateStore store;
  private TaskState task;
  private KeyValueState<Object, Object> state = load(Map.of());

  @Test
  void itAgreesWithThreePlainMapsUnderRandomCalls() {
    for (int seed = 0; seed < 200; seed++) {
      var random = new SplittableRandom(seed);
      state = load(Map.of());
      Map<Object, Object> present = new HashMap<>();
      Map<Object, Object> prepared = Map.of();
      Map<Object, Object> committed = Map.of();
      for (int step = 0; step < 60; step++) {
        int key = random.nextInt(4);
        switch (random.nextInt(9)) {
          case 0, 1, 2 -> {
            int value = random.nextInt(3);
            state.put(key, value);
            present.put(key, value);
          }
          case 3 -> assertThat(state.delete(key)).isEqualTo(present.remove(key));
          case 4, 5 -> {
            state.prepareCommit(step);
            prepared = Map.copyOf(present);
          }
          case 6 -> {
            state.commit(step);
            committed = prepared;
          }
          case 7 -> {
            state.rollback();
            prepared = committed;
            present = new HashMap<>(committed);
          }
          default -> {
            restart();
            prepared = committed;
            present = new HashMap<>(committed);
          }
        }
        assertThat(state)
            .as("seed %d", seed)
            .containsExactlyInAnyOrderElementsOf(present.entrySet());
      }
    }
  }

  @Test
  void aValueThatIsChangedWithoutAPutIsStoredAndRolledBack() {
    state.put("sum", new AtomicLong(1));
    state.commit();
    ((AtomicLong) state.get("sum")).set(2);
    state.commit();
    ((AtomicLong) state.get("sum")).set(3);
    state.rollback();

    assertThat((AtomicLong) state.get("sum")).hasValue(2);
    restart();
    assertThat((AtomicLong) state.get("sum")).hasValue(2);
  }

  @Test
  void aRollbackRestoresWhatAPersistentWindowHasChangedInPlace() {
    var partition = new ArrayList<>(List.of(1, 2));
    state.put("partition", partition);
    state.commit();
    partition.clear();

    state.rollback();

    assertThat(state.get("partition")).isEqualTo(List.of(1, 2));
  }

  @Test
  void aCommitHasWhatAnotherThreadHasPutSinceThePrepare() throws Exception {
    state.prepareCommit(1);
    Thread own = new Thread(() -> state.put("late", 1));
    own.start();
    own.join();
    state.commit(1);
    restart();

    assertThat(state.get("late")).isEqualTo(1);
  }

  @Test
  void equalKeysAreOneKeyWhateverTheirBytes() {
    state.put(new Values("a"), 1);
    state.commit();
    restart();
    state.put(List.of("a"), 2);
    state.commit();
    restart();

    assertThat(state).containsExactly(Map.entry(List.of("a"), 2));
  }

  @Test
  void theIteratorRemovesAndReplaces() {
    state.put("gone", 1);
    state.put("kept", 1);
    for (var entries = state.iterator(); entries.hasNext(); ) {
      var entry = entries.next();
      if (entry.getKey().equals("gone")) {
        entries.remove();
      } else {
        entry.setValue(2);
      }
    }
    state.commit();
    restart();

    assertThat(state).containsExactly(Map.entry("kept", 2));
  }

  private void restart() {
    task.seal();
    state = load(store.content().tables());
  }

  private KeyValueState<Object, Object> load(Map<String, Map<String, byte[]>> tables) {
    var client = new StateClient(PLAN);
    store = new HeapStateStore(PLAN, client, tables);
    task = client.stateOf(PLAN.component("bolt").tasks().get(0), () -> {}).orElseThrow();
    return task.open(StoredEntry.MAIN_NAMESPACE, CODEC);
  }

  private static Plan plan() {
    var builder = new TopologyBuilder();
    builder.setSpout("spout", new PipedSpout());
    builder.setBolt("bolt", new Idle()).shuffleGrouping("spout");
    return TopologyTestDriver.planOf(
        builder, Map.of(Config.TOPOLOGY_STATE_PROVIDER, DurableState.PROVIDER));
  }

  static final class Idle extends BaseStatefulBolt<KeyValueState<Object, Object>> {
    @Override
    public void initState(KeyValueState<Object, Object> state) {}

    @Override
    public void execute(Tuple input) {}
  }
}
