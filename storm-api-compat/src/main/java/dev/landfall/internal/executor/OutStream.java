package dev.landfall.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.plan.StreamSpec;
import dev.landfall.internal.routing.Grouping;
import dev.landfall.internal.routing.Router;
import dev.landfall.internal.transport.BatchWriter;
import dev.landfall.internal.transport.Outbox;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.storm.hooks.info.EmitInfo;
import org.jspecify.annotations.Nullable;

/** One task's side of a stream that it declares. Callers hold the outbox's lock. */
final class OutStream {
  final Counts counts;

  private final Task<?> task;
  private final StreamSpec spec;
  private final Router[] routers;
  private final int index;
  private final int fieldCount;

  /** The router of the stream's only subscription, if it is of that kind. */
  private final Router.@Nullable ToOneTask toOneTask;

  OutStream(Task<?> task, Routes.Route route, Counts counts) {
    this.task = task;
    this.counts = counts;
    spec = route.stream();
    routers = route.routers().toArray(Router[]::new);
    index = spec.index();
    fieldCount = spec.fields().size();
    toOneTask =
        routers.length == 1 && !task.isDebug && routers[0] instanceof Router.ToOneTask one
            ? one
            : null;
  }

  /** Whether {@link #routeToOne} does all that {@link #route} would for a plain emit. */
  boolean hasOneReceiver(List<Object> values) {
    return toOneTask != null && values != null && values.size() == fieldCount && !task.hasHooks();
  }

  int routeToOne(List<Object> values) {
    int receiver = requireNonNull(toOneTask).choose(values);
    counts.emitted++;
    counts.transferred++;
    return receiver;
  }

  /** Picks the receivers of an emit, or throws before any of them has got the tuple. */
  List<Integer> route(List<Object> values, @Nullable Integer directTask) {
    List<Integer> chosen = new ArrayList<>(routers.length);
    if (directTask == null) {
      for (Router router : routers) {
        router.choose(task.id, values, chosen);
      }
    } else if (subscribesDirectly(directTask)) {
      chosen.add(directTask);
    }
    if (task.isDebug) {
      task.debug("emits on " + spec.id() + " to " + chosen, values);
    }
    if (task.hasHooks()) {
      // Storm's hooks see a dropped emitDirect as one to the task null.
      List<Integer> seen =
          directTask != null && chosen.isEmpty() ? Collections.singletonList(null) : chosen;
      new EmitInfo(values, spec.id(), task.id, seen).applyOn(task.context);
    }
    counts.emitted++;
    counts.transferred += chosen.size();
    if (task.context.doSanityCheck()
        && !chosen.isEmpty()
        && values.size() != spec.fields().size()) {
      throw new IllegalArgumentException(
          "Tuple created with wrong number of fields. Expected %d fields but got %d fields: stream \"%s\" declares %s."
              .formatted(spec.fields().size(), values.size(), spec.id(), spec.fields()));
    }
    return chosen;
  }

  /** Adds the copy for {@code receiver}; see {@link Outbox#add}. */
  @Nullable BatchWriter add(int receiver, List<Object> values) {
    return task.outbox.add(receiver, task.id, index, TridentValues.flatten(values));
  }

  private boolean subscribesDirectly(int receiver) {
    if (routers.length == 0) {
      throw new NullPointerException(
          "Cannot emitDirect on stream \"%s\", which has no subscriber. Subscribe to it with directGrouping."
              .formatted(spec.id()));
    }
    String bolt = task.context.getComponentId(receiver);
    for (StreamSpec.Subscription each : spec.subscriptions()) {
      if (each.bolt().equals(bolt)) {
        if (each.grouping() instanceof Grouping.Direct) {
          return true;
        }
        throw new IllegalArgumentException(
            "Cannot emitDirect to a task expecting a regular grouping. Let \"%s\" subscribe to stream \"%s\" with directGrouping, or use emit."
                .formatted(bolt, spec.id()));
      }
    }
    return false;
  }
}
