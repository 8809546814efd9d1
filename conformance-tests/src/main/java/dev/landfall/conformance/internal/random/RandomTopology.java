package dev.landfall.conformance.internal.random;

import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.TopologyRun;
import dev.landfall.conformance.internal.probe.BoltTask;
import dev.landfall.conformance.internal.probe.Payload;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeGrouping;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.probe.SerializingStateProvider;
import dev.landfall.conformance.internal.probe.Step;
import dev.landfall.conformance.internal.probe.TraceWriter;
import dev.landfall.conformance.internal.probe.TupleKeepingBolts;
import dev.landfall.conformance.internal.trace.ValueText;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/**
 * Runs the topology that a {@link TopologySpec} describes.
 *
 * <p>A tuple carries its route: the root, then each stream and receiver so far. A receiver is named
 * with its task only where Storm's choice is deterministic. Keys, direct targets and failures are
 * functions of the route, so every correct run makes the same set of routes, however threads
 * interleave and wherever shuffles fall. A tuple also carries its sender's count of emits, and as
 * its last value a {@link Payload} with the route, from which the receiver takes it.
 */
public record RandomTopology(TopologySpec spec) implements Experiment {
  /** An emit. Its details are the sender's count, the stream, and the tasks that were chosen. */
  static final String SENT = "sent";

  /** A tuple that was executed. Its details are the sending task, its count, and the route. */
  static final String GOT = "got";

  /**
   * The routes of the tuples that a bolt holds when it gets a new tuple. The new tuple's route is
   * the last.
   */
  static final String KEPT = "kept";

  /** A task's start. Its details are the tasks of its worker. */
  static final String WORKER = "worker";

  private static final String[] FIELDS = {"route", "key", "hops", "count", "payload"};

  @Override
  public void conduct(TopologyRun run) {
    var builder = new TopologyBuilder();
    for (TopologySpec.Component component : spec.components()) {
      if (component.spout()) {
        builder
            .setSpout(component.id(), spout(spec, component), component.executors())
            .setNumTasks(component.tasks());
      } else {
        BoltDeclarer bolt = addBolt(builder, spec, component).setNumTasks(component.tasks());
        spec.edges().stream()
            .filter(edge -> edge.target().equals(component.id()))
            .forEach(edge -> subscribe(bolt, edge));
      }
    }
    Config conf = spec.kryoSetup().conf();
    conf.setNumWorkers(spec.workers());
    conf.setNumAckers(spec.ackers());
    conf.put(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, true);
    conf.put(Config.TOPOLOGY_STATE_PROVIDER, SerializingStateProvider.class.getName());
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 200);
    run.submit(builder, conf);
    run.await(spec.components().stream().mapToInt(TopologySpec.Component::tasks).sum(), WORKER);
    run.await(
        spec.components().stream()
            .filter(TopologySpec.Component::spout)
            .mapToInt(TopologySpec.Component::tasks)
            .sum(),
        "done");
    run.awaitOutcomes(spec.trees());
    // A bolt records a tuple after the emits that it causes, so no tuple is in flight once every
    // emit has its arrival.
    run.await(
        "every emitted tuple to arrive",
        trace ->
            new HashSet<>(TraceChecker.arrivals(trace))
                .containsAll(TraceChecker.departures(trace)));
  }

  private static void subscribe(BoltDeclarer bolt, TopologySpec.Edge edge) {
    String source = edge.source();
    String stream = edge.stream();
    switch (edge.routing()) {
      case SHUFFLE -> bolt.shuffleGrouping(source, stream);
      case NONE -> bolt.noneGrouping(source, stream);
      case LOCAL_OR_SHUFFLE -> bolt.localOrShuffleGrouping(source, stream);
      case FIELDS -> bolt.fieldsGrouping(source, stream, new Fields("key"));
      case TWO_FIELDS -> bolt.fieldsGrouping(source, stream, new Fields("key", "route"));
      case ALL -> bolt.allGrouping(source, stream);
      case GLOBAL -> bolt.globalGrouping(source, stream);
      case DIRECT -> bolt.directGrouping(source, stream);
      case PARTIAL_KEY -> bolt.partialKeyGrouping(source, stream, new Fields("key"));
      case CUSTOM ->
          bolt.customGrouping(source, stream, new ProbeGrouping(RandomTopology::noneOneOrTwo));
    }
  }

  private static List<Integer> noneOneOrTwo(List<Integer> targets, List<Object> values) {
    SplittableRandom random = randomFor(values.get(0) + " custom");
    return random.ints(random.nextInt(3), 0, targets.size()).mapToObj(targets::get).toList();
  }

  private static ProbeSpout spout(TopologySpec spec, TopologySpec.Component component) {
    var count = new AtomicInteger();
    ProbeSpout spout =
        new ProbeSpout()
            .onOpen(task -> noteWorker(task.journal(), task.context()))
            .times(
                spec.roots(),
                (task, n) -> {
                  for (String stream : spec.streamsOf(component.id())) {
                    String route =
                        "%s#%d.%d/%s"
                            .formatted(component.id(), task.context().getThisTaskId(), n, stream);
                    Values values = values(route, spec.hops(), count);
                    if (stream.equals("direct")) {
                      // One emit is one tree, so a spout picks just one of its direct subscribers.
                      int target = pick(directTargets(spec, task.context(), route), route);
                      task.out().emitDirect(target, stream, values, route);
                      noteSent(task.journal(), count, stream, List.of(target));
                    } else {
                      noteSent(
                          task.journal(), count, stream, task.out().emit(stream, values, route));
                    }
                  }
                  if (n == spec.roots() - 1) {
                    task.journal().note("done");
                  }
                });
    spec.streamsOf(component.id()).forEach(stream -> spout.stream(stream, FIELDS));
    return spout;
  }

  private static BoltDeclarer addBolt(
      TopologyBuilder builder, TopologySpec spec, TopologySpec.Component component) {
    var count = new AtomicInteger();
    String id = component.id();
    Step<BoltTask> onPrepare = task -> noteWorker(task.journal(), task.context());
    var script =
        new TupleKeepingBolts.Script(
            spec.streamsOf(id),
            List.of(FIELDS),
            onPrepare,
            (task, kept) -> {
              task.journal()
                  .record(KEPT, kept.stream().map(tuple -> routeTo(spec, task, tuple)).toList());
              execute(spec, task, kept.get(kept.size() - 1), count);
            });
    int executors = component.executors();
    return switch (component.kind()) {
      case WINDOW ->
          builder
              .setBolt(id, new TupleKeepingBolts.Windowed(script), executors)
              .addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
      case PERSISTENT_WINDOW ->
          builder.setBolt(id, new TupleKeepingBolts.Persistent(script), executors);
      case STATEFUL_BOLT -> builder.setBolt(id, new TupleKeepingBolts.Stateful(script), executors);
      case BOLT, SPOUT -> {
        ProbeBolt bolt =
            new ProbeBolt()
                .quiet()
                .onPrepare(onPrepare)
                .onTuple((task, tuple) -> execute(spec, task, tuple, count));
        spec.streamsOf(id).forEach(stream -> bolt.stream(stream, FIELDS));
        yield builder.setBolt(id, bolt, executors);
      }
    };
  }

  private static String routeTo(TopologySpec spec, BoltTask task, Tuple tuple) {
    String id = task.context().getThisComponentId();
    TopologySpec.Edge edge = spec.edge(tuple.getSourceComponent(), tuple.getSourceStreamId(), id);
    return "%s(%s) > %s#%s"
        .formatted(
            ((Payload) tuple.getValueByField("payload")).text(),
            ValueText.typed(tuple.getValueByField("key")),
            id,
            spec.isDeterministic(edge) ? task.context().getThisTaskId() : "?");
  }

  private static void execute(TopologySpec spec, BoltTask task, Tuple tuple, AtomicInteger count) {
    TopologySpec.Component component = spec.component(task.context().getThisComponentId());
    String route = routeTo(spec, task, tuple);
    int hops = tuple.getIntegerByField("hops");
    for (String stream : hops == 0 ? List.<String>of() : spec.streamsOf(component.id())) {
      if (stream.equals("direct")) {
        for (int target : directTargets(spec, task.context(), route)) {
          task.out()
              .emitDirect(target, stream, tuple, values(route + "/" + stream, hops - 1, count));
          noteSent(task.journal(), count, stream, List.of(target));
        }
      } else {
        noteSent(
            task.journal(),
            count,
            stream,
            task.out().emit(stream, tuple, values(route + "/" + stream, hops - 1, count)));
      }
    }
    task.journal()
        .record(GOT, List.of(tuple.getSourceTask(), tuple.getValueByField("count"), route));
    if (component.failEvery() > 0 && randomFor(route).nextInt(component.failEvery()) == 0) {
      task.out().fail(tuple);
    } else if (component.kind() == TopologySpec.Kind.BOLT
        || component.kind() == TopologySpec.Kind.STATEFUL_BOLT) {
      task.out().ack(tuple); // Storm acks for a window.
    }
  }

  /** Returns one task of each direct subscriber. */
  private static List<Integer> directTargets(
      TopologySpec spec, TopologyContext context, String route) {
    return spec.edgesFrom(context.getThisComponentId()).stream()
        .filter(edge -> edge.routing() == TopologySpec.Routing.DIRECT)
        .map(edge -> pick(context.getComponentTasks(edge.target()), route + edge.target()))
        .toList();
  }

  private static Values values(String route, int hops, AtomicInteger count) {
    return new Values(
        route, key(randomFor(route + " key")), hops, count.incrementAndGet(), new Payload(route));
  }

  /** Returns a key of a type that Kryo carries unregistered and that hashes alike in every JVM. */
  private static @Nullable Object key(SplittableRandom random) {
    int small = random.nextInt(-50, 50);
    return switch (random.nextInt(10)) {
      case 0 -> null;
      case 1 -> small;
      case 2 -> random.nextLong();
      case 3 -> (short) small;
      case 4 -> small / 4.0;
      case 5 -> small > 0;
      case 6 -> new byte[] {(byte) small, 1};
      case 7 -> new ArrayList<>(List.of(small, "x"));
      case 8 -> BigInteger.valueOf(small).pow(15);
      default -> "a longer key " + small;
    };
  }

  private static <T> T pick(List<T> choices, String route) {
    return choices.get(randomFor(route).nextInt(choices.size()));
  }

  private static SplittableRandom randomFor(String text) {
    return new SplittableRandom(text.hashCode());
  }

  private static void noteWorker(TraceWriter journal, TopologyContext context) {
    journal.record(WORKER, context.getThisWorkerTasks().stream().sorted().toList());
  }

  private static void noteSent(
      TraceWriter journal, AtomicInteger count, String stream, List<Integer> tasks) {
    journal.record(SENT, Stream.concat(Stream.of(count.get(), stream), tasks.stream()).toList());
  }
}
