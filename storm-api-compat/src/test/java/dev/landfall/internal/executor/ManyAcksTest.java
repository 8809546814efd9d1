package dev.landfall.internal.executor;

import static dev.landfall.driver.Call.Method.ACK;
import static dev.landfall.driver.Call.Method.EXECUTE;
import static dev.landfall.driver.Call.Method.FAIL;
import static dev.landfall.driver.Call.Method.OPEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.driver.Call;
import dev.landfall.driver.DriverTest;
import dev.landfall.driver.ScriptedBolt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

/** The ledger takes acks in groups, which a spout must not be able to tell. */
class ManyAcksTest extends DriverTest {
  private static final int TREES = 300;

  @Test
  void acksAndFailsKeepTheirOrder() {
    builder.setBolt("holds", ScriptedBolt.holding()).shuffleGrouping("spout");
    start(CLUSTER);
    process(numbers(TREES));
    List<String> said = new ArrayList<>();

    for (int i = TREES - 1; i >= 0; i--) {
      if (i % 7 == 0) {
        collectorOf("holds").fail(inputOf("holds", i));
      } else {
        collectorOf("holds").ack(inputOf("holds", i));
      }
      said.add((i % 7 == 0 ? FAIL : ACK) + " " + i);
    }
    driver.runUntilIdle();

    assertThat(driver.calls())
        .filteredOn(call -> call.method() == ACK || call.method() == FAIL)
        .map(call -> call.method() + " " + call.value())
        .isEqualTo(said);
  }

  @Test
  void aTreeIsPendingUntilTheSpoutIsToldOfIt() {
    List<Long> counts = new ArrayList<>();
    builder.setSpout("counts", new PendingCounter());
    builder.setBolt("holds", ScriptedBolt.holding()).shuffleGrouping("counts");
    create(CLUSTER);
    driver.putExecutorData("counts", counts);
    driver.runUntilIdle();
    var out = (SpoutOutputCollector) driver.calls("counts", OPEN).get(0).argument();
    IntStream.range(0, TREES).forEach(n -> out.emit(new Values(n), n));
    driver.runUntilIdle();

    ackAllThatIsHeld();

    assertThat(counts)
        .isEqualTo(LongStream.range(0, TREES).map(n -> TREES - 1 - n).boxed().toList());
  }

  @Test
  void aSpoutThatThrowsInAnAckLosesTheRestOfItsOwnAndNoOtherTasks() {
    spout.setNumTasks(2);
    builder.setBolt("holds", ScriptedBolt.holding()).shuffleGrouping("spout");
    start(CLUSTER);
    process(numbers(TREES));
    int first = driver.taskOf("spout");
    driver.throwIn(first, ACK, new IllegalStateException("Thrown on purpose"));

    ackAllThatIsHeld();
    driver.advanceTime(Duration.ofSeconds(5));

    List<Call> acks = driver.calls("spout", ACK);
    assertThat(driver.calls("spout", OPEN)).hasSize(3);
    assertThat(acks).filteredOn(call -> call.task() == first).map(Call::copy).containsExactly(0);
    assertThat(acks).filteredOn(call -> call.task() != first).hasSize(TREES / 2);
  }

  private void ackAllThatIsHeld() {
    driver
        .calls("holds", EXECUTE)
        .forEach(call -> collectorOf("holds").ack((Tuple) call.argument()));
    driver.runUntilIdle();
  }

  /** Notes how many trees are pending in each of its acks. */
  private static final class PendingCounter extends BaseRichSpout {
    private transient SpoutOutputCollector out;
    private transient List<Long> counts;

    @Override
    @SuppressWarnings("unchecked")
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      out = collector;
      counts = (List<Long>) context.getExecutorData("counts");
    }

    @Override
    public void nextTuple() {}

    @Override
    public void ack(Object id) {
      counts.add(out.getPendingCount());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
    }
  }
}
