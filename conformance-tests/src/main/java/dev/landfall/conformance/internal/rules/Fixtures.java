package dev.landfall.conformance.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.TopologyRun;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.TopologyBuilder;

/** Values that rules of several sections share. */
final class Fixtures {
  static final String IAE = "IllegalArgumentException";

  /** Makes Storm's shuffle a strict rotation. */
  static final Map<String, Object> EVEN = Map.of(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, true);

  static final Map<String, Object> TWO_WORKERS = Map.of(Config.TOPOLOGY_WORKERS, 2);

  private Fixtures() {}

  /** Returns the conf with one more entry. */
  static Map<String, Object> with(Map<String, Object> conf, String key, Object value) {
    Map<String, Object> extended = new HashMap<>(conf);
    extended.put(key, value);
    return extended;
  }

  /** Returns the conf, with two workers if the run is on a cluster. */
  static Map<String, Object> twoWorkersOnCluster(TopologyRun run, Map<String, Object> conf) {
    return run.isCluster() ? with(conf, Config.TOPOLOGY_WORKERS, 2) : conf;
  }

  /** Returns the numbers from 0 up to {@code count}, as a trace shows them. */
  static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  /** Returns a builder that has a spout named {@code spout}. */
  static TopologyBuilder spoutOnly(IRichSpout spout) {
    var builder = new TopologyBuilder();
    builder.setSpout("spout", spout);
    return builder;
  }

  /** Returns {@code spout}, shuffled into {@code bolt}, each with one task. */
  static TopologyBuilder pair(IRichSpout spout, IRichBolt bolt) {
    TopologyBuilder builder = spoutOnly(spout);
    builder.setBolt("bolt", bolt).shuffleGrouping("spout");
    return builder;
  }

  /** Gives a bolt a tick each second. */
  static BoltDeclarer ticking(BoltDeclarer bolt) {
    return bolt.addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
  }

  /** Waits for more ticks of the topology, to give something that must not happen the time to. */
  static void awaitMoreTicks(TopologyRun run, int ticks) {
    run.await(run.trace().kind("tick").size() + ticks, "tick");
  }

  /** Returns an experiment that submits, and waits until this many trees have an outcome. */
  static Experiment untilOutcomes(
      int trees, Map<String, Object> conf, Supplier<TopologyBuilder> topology) {
    return run -> {
      run.submit(topology.get(), conf);
      run.awaitOutcomes(trees);
    };
  }

  /** Asserts that the same tuples went between the same tasks in the same order as on Storm. */
  static void assertRoutedAsOnStorm(EngineUnderTest engine, Experiment experiment, String bolt) {
    assertThat(engine.observe(experiment).of(bolt).channels())
        .as("deliveries to \"%s\", against real Storm's", bolt)
        .isEqualTo(engine.observeOnStorm(experiment).of(bolt).channels());
  }
}
