package dev.landfall.internal.nimbus;

import dev.landfall.internal.launch.TopologyHandle;
import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.metrics.Window;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Predicate;
import org.apache.storm.generated.BoltAggregateStats;
import org.apache.storm.generated.CommonAggregateStats;
import org.apache.storm.generated.ComponentAggregateStats;
import org.apache.storm.generated.ComponentPageInfo;
import org.apache.storm.generated.ComponentType;
import org.apache.storm.generated.ExecutorAggregateStats;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.SpecificAggregateStats;
import org.apache.storm.generated.SpoutAggregateStats;
import org.apache.storm.generated.TopologyPageInfo;
import org.apache.storm.generated.TopologyStats;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedNotAliveException;
import org.jspecify.annotations.Nullable;

/** The sums that Storm's UI shows for a topology or a component, over one window. */
final class PageInfos {
  private final TopologyHandle live;
  private final Plan plan;
  private final Window window;
  private final boolean includesSystem;

  PageInfos(TopologyHandle live, @Nullable String window, boolean includesSystem) {
    this.live = live;
    this.window = window == null ? Window.ALL_TIME : Window.labelled(window);
    this.includesSystem = includesSystem;
    plan = live.plan();
  }

  TopologyPageInfo topology() {
    TopologyPageInfo page = new TopologyPageInfo(live.id());
    page.set_name(plan.submission().name());
    page.set_status(live.status());
    page.set_uptime_secs(live.uptimeSeconds());
    page.set_num_tasks(plan.taskCount());
    page.set_num_executors(plan.executors().size());
    page.set_num_workers(plan.workerCount());
    page.set_topology_conf(plan.submission().confJson());
    page.set_id_to_spout_agg_stats(new HashMap<>());
    page.set_id_to_bolt_agg_stats(new HashMap<>());
    List<Integer> all = new ArrayList<>();
    List<Integer> spouts = new ArrayList<>();
    for (Component component : plan.components()) {
      if (includesSystem || !Utils.isSystemId(component.id())) {
        all.addAll(component.tasks());
        spouts.addAll(component.isSpout() ? component.tasks() : List.of());
        (component.isSpout() ? page.get_id_to_spout_agg_stats() : page.get_id_to_bolt_agg_stats())
            .put(component.id(), aggregate(component, component.executors(), window, any -> true));
      }
    }
    TopologyStats stats = new TopologyStats();
    for (Window each : Window.values()) {
      Counts ofAll = sum(all, each, any -> true);
      Counts ofSpouts = sum(spouts, each, any -> true);
      stats.put_to_window_to_emitted(each.label(), ofAll.emitted);
      stats.put_to_window_to_transferred(each.label(), ofAll.transferred);
      stats.put_to_window_to_acked(each.label(), ofSpouts.acked);
      stats.put_to_window_to_failed(each.label(), ofSpouts.failed);
      stats.put_to_window_to_complete_latencies_ms(each.label(), ofSpouts.ackLatency().millis());
    }
    page.set_topology_stats(stats);
    return page;
  }

  ComponentPageInfo component(String id) throws NotAliveException {
    Component component =
        plan.components().stream()
            .filter(each -> each.id().equals(id))
            .findFirst()
            .orElseThrow(
                () -> new WrappedNotAliveException(live.id() + " runs no component " + id));
    ComponentPageInfo page = new ComponentPageInfo(id, typeOf(component));
    page.set_topology_id(live.id());
    page.set_topology_name(plan.submission().name());
    page.set_topology_status(live.status());
    page.set_num_tasks(component.tasks().size());
    page.set_num_executors(component.executors().size());
    page.set_errors(new ArrayList<>(live.stats().errors(id)));
    for (Window each : Window.values()) {
      page.put_to_window_to_stats(
          each.label(), aggregate(component, component.executors(), each, any -> true));
    }
    page.set_gsid_to_input_stats(new HashMap<>());
    page.set_sid_to_output_stats(new HashMap<>());
    live.stats()
        .byStream(component.tasks(), window)
        .forEach(
            (stream, counts) -> {
              ComponentAggregateStats stats =
                  aggregate(component, component.executors(), window, stream::equals);
              if (counts.received > 0 && isShown(stream)) {
                page.put_to_gsid_to_input_stats(stream, stats);
              }
              if (counts.emitted > 0 && isShown(stream)) {
                page.put_to_sid_to_output_stats(stream.get_streamId(), stats);
              }
            });
    for (ExecutorSpec executor : component.executors()) {
      ExecutorAggregateStats stats = new ExecutorAggregateStats();
      stats.set_exec_summary(Descriptions.summary(live, executor));
      stats.set_stats(aggregate(component, List.of(executor), window, any -> true));
      page.add_to_exec_stats(stats);
    }
    return page;
  }

  private ComponentAggregateStats aggregate(
      Component component,
      List<ExecutorSpec> executors,
      Window over,
      Predicate<GlobalStreamId> streams) {
    List<Integer> tasks = executors.stream().flatMap(each -> each.tasks().stream()).toList();
    Counts counts = sum(tasks, over, streams);
    CommonAggregateStats common = new CommonAggregateStats();
    common.set_num_executors(executors.size());
    common.set_num_tasks(tasks.size());
    common.set_emitted(counts.emitted);
    common.set_transferred(counts.transferred);
    common.set_acked(counts.acked);
    common.set_failed(counts.failed);
    ComponentAggregateStats stats = new ComponentAggregateStats();
    stats.set_type(typeOf(component));
    stats.set_common_stats(common);
    live.stats().errors(component.id()).stream().findFirst().ifPresent(stats::set_last_error);
    if (component.isSpout()) {
      SpoutAggregateStats spout = new SpoutAggregateStats();
      spout.set_complete_latency_ms(counts.ackLatency().millis());
      stats.set_specific_stats(SpecificAggregateStats.spout(spout));
    } else {
      BoltAggregateStats bolt = new BoltAggregateStats();
      bolt.set_executed(counts.received);
      bolt.set_execute_latency_ms(counts.executeLatency().millis());
      bolt.set_process_latency_ms(counts.ackLatency().millis());
      bolt.set_capacity(executors.stream().mapToDouble(this::capacity).max().orElse(0));
      stats.set_specific_stats(SpecificAggregateStats.bolt(bolt));
    }
    return stats;
  }

  private double capacity(ExecutorSpec executor) {
    return live.stats().capacity(executor.tasks(), live.uptimeSeconds());
  }

  private Counts sum(List<Integer> tasks, Window over, Predicate<GlobalStreamId> streams) {
    return live.stats().total(tasks, over, streams.and(this::isShown));
  }

  private boolean isShown(GlobalStreamId stream) {
    return includesSystem || !Utils.isSystemId(stream.get_streamId());
  }

  private static ComponentType typeOf(Component component) {
    return component.isSpout() ? ComponentType.SPOUT : ComponentType.BOLT;
  }
}
