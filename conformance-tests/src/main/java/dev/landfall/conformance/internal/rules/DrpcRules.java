package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.CLUSTER_FORM;
import static dev.landfall.conformance.internal.harness.ClusterPath.SEVERAL_WORKERS;
import static dev.landfall.conformance.internal.rules.Fixtures.TWO_WORKERS;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeTridentSpouts;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.apache.storm.ILocalDRPC;
import org.apache.storm.LocalDRPC;
import org.apache.storm.coordination.BatchOutputCollector;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.drpc.LinearDRPCTopologyBuilder;
import org.apache.storm.drpc.ReturnResults;
import org.apache.storm.generated.DRPCExecutionException;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseBatchBolt;
import org.apache.storm.trident.TridentState;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.operation.builtin.MapGet;
import org.apache.storm.trident.operation.builtin.TupleCollectionGet;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.RegisteredGlobalState;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 14: DRPC. The topologies are built in the engine's process, where the DRPC server is. */
@Execution(ExecutionMode.CONCURRENT)
class DrpcRules {
  private static final Experiment PLAIN =
      run -> {
        String function = run.name();
        run.submitBuiltThere(
            () -> {
              TopologyBuilder builder = spoutOnly(new DRPCSpout(function));
              builder
                  .setBolt(
                      "exclaim",
                      new ProbeBolt("result", "return-info")
                          .onTuple(
                              (task, tuple) -> {
                                if (tuple.getString(0).equals("bad")) {
                                  task.out().fail(tuple);
                                  return;
                                }
                                task.out()
                                    .emit(
                                        tuple,
                                        new Values(tuple.getString(0) + "!", tuple.getValue(1)));
                                task.out().ack(tuple);
                              }),
                      2)
                  .shuffleGrouping("spout");
              builder.setBolt("return", new ReturnResults(), 2).shuffleGrouping("exclaim");
              return builder.createTopology();
            },
            TWO_WORKERS);
        run.await(2, "prepare");
        for (String args : List.of("tide", "bad", "bay")) {
          run.journal().note("answer", run.process().call(() -> ask(function, args)));
        }
      };

  private static final Experiment QUERIES =
      run -> {
        String name = run.name();
        run.submitBuiltThere(
            () -> {
              var trident = new TridentTopology();
              TridentState counts =
                  trident
                      .newStream(name, ProbeTridentSpouts.transactional(9))
                      .groupBy(new Fields("word"))
                      .persistentAggregate(
                          new MemoryMapState.Factory(), new Count(), new Fields("count"))
                      .parallelismHint(5);
              Fields args = new Fields("args");
              trident
                  .newDRPCStream(name + "one")
                  .groupBy(args)
                  .stateQuery(counts, args, new MapGet(), new Fields("count"));
              trident
                  .newDRPCStream(name + "all")
                  .broadcast()
                  .stateQuery(counts, new TupleCollectionGet(), new Fields("word", "count"))
                  .project(new Fields("word", "count"));
              return trident.build();
            },
            TWO_WORKERS);
        run.await(ProbeTridentSpouts.PARTITIONS, "drained");
        run.journal().note("known", run.process().call(() -> ask(name + "one", "w1")));
        run.journal().note("unknown", run.process().call(() -> ask(name + "one", "w9")));
        run.journal().note("all", run.process().call(() -> ask(name + "all", "")));
      };

  private static String ask(String function, String args) throws TException {
    try (DRPCClient client = DRPCClient.getConfiguredClient(Utils.readStormConfig())) {
      return client.execute(function, args);
    } catch (DRPCExecutionException e) {
      return e.get_type() + " " + e.get_msg();
    }
  }

  /** Emits each letter of a request. */
  private static final class Letters extends BaseBasicBolt {
    @Override
    public void execute(Tuple request, BasicOutputCollector out) {
      request
          .getString(1)
          .chars()
          .forEach(letter -> out.emit(new Values(request.getValue(0), letter)));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("id", "letter"));
    }
  }

  /** Emits, once a request is complete, the number of distinct values, or else their sum. */
  private static final class RequestAggregator extends BaseBatchBolt<Object> {
    private final boolean adds;
    private final List<Integer> values = new ArrayList<>();
    private transient @Nullable BatchOutputCollector out;
    private transient @Nullable Object request;

    RequestAggregator(boolean adds) {
      this.adds = adds;
    }

    @Override
    public void prepare(
        Map<String, Object> conf,
        TopologyContext context,
        BatchOutputCollector collector,
        Object id) {
      out = collector;
      request = id;
    }

    @Override
    public void execute(Tuple tuple) {
      values.add(tuple.getInteger(1));
    }

    @Override
    public void finishBatch() {
      requireNonNull(out)
          .emit(
              new Values(
                  request,
                  adds
                      ? values.stream().mapToInt(each -> each).sum()
                      : new HashSet<>(values).size()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("id", "count"));
    }
  }

  @Rule(
      number = "14.1",
      title = "DRPCClient gets the result, or the failure, of its request",
      onCluster = SEVERAL_WORKERS)
  void client(EngineUnderTest engine) {
    assertThat(engine.run(PLAIN).facts("answer"))
        .containsExactly("tide!", "FAILED_REQUEST Request failed", "bay!");
  }

  @Rule(
      number = "14.2",
      title = "A linear DRPC topology answers through LocalDRPC",
      onCluster = CLUSTER_FORM)
  void linear(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            run -> {
              String name = run.name();
              boolean isCluster = run.isCluster();
              run.submitBuiltThere(
                  () -> {
                    var drpc = new LocalDRPC();
                    RegisteredGlobalState.setState(name, drpc);
                    var builder = new LinearDRPCTopologyBuilder("letters");
                    builder.addBolt(new Letters(), 2);
                    builder
                        .addBolt(new RequestAggregator(false), 3)
                        .fieldsGrouping(new Fields("id", "letter"));
                    builder
                        .addBolt(new RequestAggregator(true), 2)
                        .fieldsGrouping(new Fields("id"));
                    return isCluster
                        ? builder.createRemoteTopology()
                        : builder.createLocalTopology(drpc);
                  },
                  Map.of());
              for (String word : List.of("mississippi", "", "landfall")) {
                run.journal()
                    .note(
                        "answer",
                        run.process()
                            .call(
                                () ->
                                    isCluster
                                        ? ask("letters", word)
                                        : ((ILocalDRPC) RegisteredGlobalState.getState(name))
                                            .execute("letters", word)));
              }
            });
    assertThat(trace.facts("answer")).containsExactly("4", "0", "5");
  }

  @Rule(number = "14.3", title = "A Trident DRPC stream queries the partition of its key")
  void stateQuery(EngineUnderTest engine) {
    assertThat(engine.observe(QUERIES).fact("known")).isEqualTo("[[\"w1\",6]]");
    assertThat(engine.observe(QUERIES).fact("unknown")).isEqualTo("[[\"w9\",null]]");
  }

  @Rule(number = "14.4", title = "A broadcast before stateQuery asks every partition")
  void broadcast(EngineUnderTest engine) {
    assertThat(engine.observe(QUERIES).fact("all").split("(?<=]),", -1))
        .extracting(row -> row.replaceAll("[\\[\\]\"]", ""))
        .containsExactlyInAnyOrder("w0,6", "w1,6", "w2,6");
  }
}
