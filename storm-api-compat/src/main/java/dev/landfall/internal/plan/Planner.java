package dev.landfall.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.routing.Grouping;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.storm.Config;
import org.apache.storm.Thrift;
import org.apache.storm.daemon.Acker;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** Numbers the tasks as Storm does, deals them to executors and workers, and finds the edges. */
final class Planner {
  private static final Set<String> NOT_RUN =
      Set.of(Acker.ACKER_COMPONENT_ID, StormCommon.EVENTLOGGER_COMPONENT_ID);

  private final Submission submission;
  private final Map<String, Object> conf;
  private final Map<String, List<Integer>> tasks;
  private final GeneralTopologyContext context;
  private final List<ExecutorSpec> executors = new ArrayList<>();
  private final List<StreamSpec> streams = new ArrayList<>();
  private final Map<String, Component> components = new TreeMap<>();
  private final List<Edge> edges = new ArrayList<>();
  private final Set<String> entered = new HashSet<>();
  private final Set<String> onPath = new HashSet<>();
  private final Deque<Component> upstreamFirst = new ArrayDeque<>();

  Planner(Submission submission) throws InvalidTopologyException {
    this.submission = submission;
    conf = submission.conf();
    TaskIds ids = TaskIds.of(submission.userTopology(), conf);
    tasks = ids.byComponent();
    context =
        new GeneralTopologyContext(
            submission.systemTopology(), conf, ids.owners(), tasks, Map.of(), submission.id());
  }

  Plan plan(String runId) {
    tasks.forEach(
        (id, own) -> {
          List<ExecutorSpec> dealt = deal(id, own);
          if (runs(id)) {
            boolean isSpout = submission.systemTopology().get_spouts().containsKey(id);
            components.put(
                id, new Component(id, isSpout, List.copyOf(own), dealt, declareStreams(id)));
          }
        });
    components.values().stream().filter(Component::isSpout).forEach(this::visit);
    components.values().forEach(this::visit);
    return new Plan(runId, submission, executors, List.copyOf(upstreamFirst), streams, edges);
  }

  private boolean runs(String id) {
    return tasks.containsKey(id) && !NOT_RUN.contains(id);
  }

  private List<ExecutorSpec> deal(String id, List<Integer> own) {
    int workers = Math.max(1, ObjectReader.getInt(conf.get(Config.TOPOLOGY_WORKERS), 1));
    int hint = Thrift.getParallelismHint(context.getComponentCommon(id));
    Optional<Component> colocated =
        Optional.ofNullable(
                Utils.parseJson(context.getComponentCommon(id).get_json_conf())
                    .get(Confs.COLOCATE_WITH))
            .map(components::get);
    List<ExecutorSpec> dealt = new ArrayList<>();
    for (List<Integer> run : Utils.partitionFixed(hint, own)) {
      int worker =
          colocated
              .map(source -> source.executors().get(dealt.size()).worker())
              .orElse(executors.size() % workers);
      ExecutorSpec executor =
          new ExecutorSpec(executors.size(), id, dealt.size(), List.copyOf(run), worker);
      executors.add(executor);
      dealt.add(executor);
    }
    return List.copyOf(dealt);
  }

  private List<StreamSpec> declareStreams(String id) {
    var subscribers = context.getTargets(id);
    int first = streams.size();
    new TreeMap<>(context.getComponentCommon(id).get_streams())
        .forEach(
            (stream, info) -> {
              List<StreamSpec.Subscription> subscriptions =
                  subscribers.getOrDefault(stream, Map.of()).entrySet().stream()
                      .filter(each -> runs(each.getKey()))
                      .map(
                          each ->
                              new StreamSpec.Subscription(
                                  each.getKey(), Grouping.of(each.getValue())))
                      .toList();
              streams.add(
                  new StreamSpec(
                      streams.size(),
                      id,
                      stream,
                      List.copyOf(info.get_output_fields()),
                      subscriptions));
            });
    return List.copyOf(streams.subList(first, streams.size()));
  }

  /** Depth first: an edge into a component on the current path closes a cycle. */
  private void visit(Component sender) {
    if (!entered.add(sender.id())) {
      return;
    }
    onPath.add(sender.id());
    Map<String, List<Grouping>> receivers = new TreeMap<>();
    for (StreamSpec stream : sender.streams()) {
      for (StreamSpec.Subscription each : stream.subscriptions()) {
        receivers.computeIfAbsent(each.bolt(), unused -> new ArrayList<>()).add(each.grouping());
      }
    }
    receivers.forEach(
        (bolt, groupings) -> {
          edges.add(
              new Edge(
                  edges.size(), sender.id(), bolt, List.copyOf(groupings), onPath.contains(bolt)));
          visit(requireNonNull(components.get(bolt)));
        });
    onPath.remove(sender.id());
    upstreamFirst.addFirst(sender);
  }
}
