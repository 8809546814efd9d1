package dev.landfall.driver;

import static dev.landfall.driver.Call.Method.EXECUTE;
import static dev.landfall.driver.Call.Method.OPEN;

import dev.landfall.internal.plan.RunMode;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.topology.SpoutDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Tuple;

/**
 * What the tests on a {@link TopologyTestDriver} share: a topology with a {@link PipedSpout}
 * "spout".
 */
public abstract class DriverTest {
  protected static final RunMode LOCAL = new RunMode.Local();
  protected static final RunMode CLUSTER = new RunMode.Cluster();

  protected final TopologyBuilder builder = new TopologyBuilder();
  protected final SpoutDeclarer spout = builder.setSpout("spout", new PipedSpout());
  protected final Config conf = new Config();
  protected TopologyTestDriver driver;

  /** Makes the driver, and runs no step yet. */
  protected final void create(RunMode mode) {
    driver = new TopologyTestDriver(TopologyTestDriver.planOf(builder, conf), mode, 1);
  }

  /** Makes the driver, and runs until the tasks have opened. */
  protected final void start(RunMode mode) {
    create(mode);
    driver.runUntilIdle();
  }

  protected final void process(Object... values) {
    driver.pipeInput("spout", values);
    driver.runUntilIdle();
  }

  /** Returns the collector of a bolt's first copy, through which a test acts as its own thread. */
  protected final OutputCollector collectorOf(String bolt) {
    return (OutputCollector) driver.calls(bolt, OPEN).get(0).argument();
  }

  protected final Tuple inputOf(String bolt, int index) {
    return (Tuple) driver.calls(bolt, EXECUTE).get(index).argument();
  }

  /** Returns the calls of a component's first task, as "COPY METHOD". */
  protected final List<String> historyOf(String component) {
    return driver.calls().stream()
        .filter(call -> call.task() == driver.taskOf(component))
        .map(call -> call.copy() + " " + call.method())
        .toList();
  }

  protected static Object[] numbers(int count) {
    return IntStream.range(0, count).boxed().toArray();
  }
}
