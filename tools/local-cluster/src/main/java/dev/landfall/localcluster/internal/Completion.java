package dev.landfall.localcluster.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.apache.storm.ILocalCluster;
import org.apache.storm.LocalCluster;
import org.apache.storm.Testing;
import org.apache.storm.Thrift;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.CompletableSpout;
import org.apache.storm.testing.CompleteTopologyParam;
import org.apache.storm.testing.FixedTuple;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.testing.MockedSources;
import org.apache.storm.testing.TupleCaptureBolt;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;

/** Runs a topology until its spouts are exhausted, and records what it emits. */
public final class Completion {
  private static final long POLL_MILLIS = 10;

  private Completion() {}

  /** Returns a copy in which {@code capturer} subscribes to every stream. */
  public static StormTopology withCapturer(StormTopology topology, TupleCaptureBolt capturer) {
    Map<GlobalStreamId, Grouping> inputs = new HashMap<>();
    StormCommon.allComponents(topology)
        .forEach(
            (id, component) ->
                StormCommon.getComponentCommon(component)
                    .get_streams()
                    .forEach(
                        (stream, info) ->
                            inputs.put(
                                new GlobalStreamId(id, stream),
                                info.is_direct()
                                    ? Thrift.prepareDirectGrouping()
                                    : Thrift.prepareGlobalGrouping())));
    StormTopology copy = topology.deepCopy();
    copy.put_to_bolts(
        Utils.uuid(), Thrift.prepareSerializedBoltDetails(inputs, capturer, Map.of(), null, null));
    return copy;
  }

  public static Map<String, List<FixedTuple>> run(
      ILocalCluster cluster, StormTopology original, CompleteTopologyParam param)
      throws TException, InterruptedException {
    TupleCaptureBolt capturer = new TupleCaptureBolt();
    StormTopology topology = withCapturer(original, capturer);
    List<CompletableSpout> spouts = mockSpouts(topology, param.getMockedSources());
    String name =
        Objects.requireNonNullElseGet(
            param.getTopologyName(), () -> "topologytest-" + Utils.uuid());
    spouts.forEach(CompletableSpout::startup);
    cluster.submitTopology(name, param.getStormConf(), topology);
    Testing.whileTimeout(
        param.getTimeoutMs(),
        () -> !spouts.stream().allMatch(CompletableSpout::isExhausted),
        () -> letRun(cluster));
    // Storm takes a while to kill a topology, and tests count on that for unanchored tuples and
    // ticks.
    letRun(cluster);
    cluster.killTopologyWithOpts(name, LocalCluster.KILL_NOW);
    Testing.whileTimeout(
        param.getTimeoutMs(), () -> isListed(cluster, name), () -> letRun(cluster));
    if (!param.getCleanupState()) {
      return capturer.getAndClearResults();
    }
    spouts.forEach(CompletableSpout::clean);
    return capturer.getAndRemoveResults();
  }

  /**
   * Puts the mocks into {@code topology}, and returns copies of its spouts, which share statics
   * with the tasks.
   */
  private static List<CompletableSpout> mockSpouts(StormTopology topology, MockedSources mocks) {
    Map<String, SpoutSpec> specs = topology.get_spouts();
    mocks
        .getData()
        .forEach(
            (id, tuples) -> {
              SpoutSpec spec = specs.get(id);
              if (spec == null) {
                throw new IllegalArgumentException(
                    "There is no spout \"%s\" to mock. Choose among %s."
                        .formatted(id, new TreeSet<>(specs.keySet())));
              }
              spec.set_spout_object(Thrift.serializeComponentObject(new FixedTupleSpout(tuples)));
            });
    List<CompletableSpout> spouts = new ArrayList<>();
    specs.forEach(
        (id, spec) -> {
          if (!(Thrift.deserializeComponentObject(spec.get_spout_object().deepCopy())
              instanceof CompletableSpout spout)) {
            throw new IllegalArgumentException(
                "Cannot complete topology unless every spout is a CompletableSpout. Mock \"%s\"."
                    .formatted(id));
          }
          spouts.add(spout);
        });
    return spouts;
  }

  private static void letRun(ILocalCluster cluster) {
    try {
      cluster.advanceClusterTime(Time.isSimulating() ? 10 : 0);
      Thread.sleep(POLL_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while completing a topology", e);
    }
  }

  private static boolean isListed(ILocalCluster cluster, String name) {
    try {
      return cluster.getTopologySummaries().stream().anyMatch(each -> each.get_name().equals(name));
    } catch (TException e) {
      throw new IllegalStateException(e);
    }
  }
}
