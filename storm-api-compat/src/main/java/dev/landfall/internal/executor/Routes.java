package dev.landfall.internal.executor;

import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.StreamSpec;
import dev.landfall.internal.routing.Binding;
import dev.landfall.internal.routing.Grouping;
import dev.landfall.internal.routing.Router;
import dev.landfall.internal.transport.QueueLoads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.storm.grouping.LoadMapping;
import org.apache.storm.task.WorkerTopologyContext;

/** One executor's routers, by stream. Its tasks share them, as they share groupers in Storm. */
final class Routes {
  /** The routers of one stream, in the order of its subscriptions. */
  record Route(StreamSpec stream, List<Router> routers) {}

  private final Plan plan;
  private final List<Route> routes = new ArrayList<>();

  Routes(Plan plan, String sender, WorkerTopologyContext context, RuntimeServices services) {
    this.plan = plan;
    Random random = new Random(services.newRandom().nextLong());
    for (StreamSpec stream : plan.component(sender).streams()) {
      List<Router> routers = new ArrayList<>();
      for (StreamSpec.Subscription each : stream.subscriptions()) {
        List<Integer> targets = plan.component(each.bolt()).tasks();
        routers.add(
            each.grouping()
                .bind(
                    new Binding(
                        stream.globalId(),
                        stream.fields(),
                        each.bolt(),
                        targets,
                        context,
                        random,
                        services::nanoTime)));
      }
      routes.add(new Route(stream, routers));
    }
  }

  List<Route> all() {
    return routes;
  }

  void followLoad(QueueLoads loads) {
    routes.forEach(route -> route.routers().forEach(router -> router.followLoad(loads::of)));
  }

  boolean wantLoad() {
    return routes.stream()
        .flatMap(route -> route.stream().subscriptions().stream())
        .anyMatch(each -> each.grouping() instanceof Grouping.Custom);
  }

  void refreshLoad(QueueLoads loads) {
    Map<Integer, Double> ofTargets = new HashMap<>();
    routes.stream()
        .flatMap(route -> route.stream().subscriptions().stream())
        .flatMap(each -> plan.component(each.bolt()).tasks().stream())
        .forEach(task -> ofTargets.put(task, loads.of(task).atLeast()));
    LoadMapping mapping = new LoadMapping();
    mapping.setLocal(ofTargets);
    routes.forEach(route -> route.routers().forEach(router -> router.refreshLoad(mapping)));
  }
}
