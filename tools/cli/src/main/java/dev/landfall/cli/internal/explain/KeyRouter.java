package dev.landfall.cli.internal.explain;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.StreamSpec;
import dev.landfall.internal.routing.Binding;
import dev.landfall.internal.routing.Grouping;
import dev.landfall.internal.routing.Router;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.tuple.Fields;

/** Asks the router that a sender would use where a key goes. */
final class KeyRouter {
  /**
   * A partial key grouping alternates between a key's tasks, so this many tuples reach them all.
   */
  private static final int TUPLES = 100;

  private final Plan plan;
  private final ExplainedSubscription subscription;
  private final String bolt;
  private final StreamSpec stream;
  private final int sender;
  private final Supplier<Router> routers;
  private final List<String> fields;

  /** The subscription must be one that {@link #hasKey}. */
  KeyRouter(Plan plan, ExplainedSubscription subscription, String bolt) {
    this.plan = plan;
    this.subscription = subscription;
    this.bolt = bolt;
    stream = subscription.stream();
    sender = plan.component(stream.component()).tasks().get(0);
    Binding binding =
        new Binding(
            stream.globalId(),
            stream.fields(),
            bolt,
            plan.component(bolt).tasks(),
            context(plan, stream),
            new Random());
    routers = () -> subscription.grouping().bind(binding);
    fields = fieldsRead();
  }

  static boolean hasKey(ExplainedSubscription subscription) {
    return subscription.grouping() instanceof Grouping.ByFields
        || (subscription.grouping() instanceof Grouping.Custom custom && custom.isPartialKey());
  }

  /** The fields that make the key, in the grouping's order. */
  List<String> fields() {
    return fields;
  }

  /** {@code key} has a value for each of the {@link #fields}. */
  KeyAnswer answer(List<KeyValue> key) {
    List<KeyValue> other = key.stream().map(each -> each.otherReading().orElse(each)).toList();
    return new KeyAnswer(
        plan,
        bolt,
        subscription,
        fields,
        key,
        tasksOf(key),
        other.equals(key) ? Optional.empty() : Optional.of(answer(other)));
  }

  private List<Integer> tasksOf(List<KeyValue> key) {
    Object[] tuple = new Object[stream.fields().size()];
    for (int i = 0; i < key.size(); i++) {
      tuple[stream.fields().indexOf(fields.get(i))] = key.get(i).object();
    }
    return route(Arrays.asList(tuple), TUPLES).stream().distinct().sorted().toList();
  }

  /**
   * Returns the fields that the router reads, since a partial key grouping has no getter for them.
   */
  private List<String> fieldsRead() {
    List<String> read = new ArrayList<>();
    List<Object> watched =
        new AbstractList<>() {
          @Override
          public Object get(int position) {
            read.add(stream.fields().get(position));
            return "";
          }

          @Override
          public int size() {
            return stream.fields().size();
          }
        };
    var unused = route(watched, 1);
    return List.copyOf(read);
  }

  private List<Integer> route(List<Object> tuple, int times) {
    List<Integer> chosen = new ArrayList<>();
    try {
      Router router = routers.get();
      for (int i = 0; i < times; i++) {
        router.choose(sender, tuple, chosen);
      }
    } catch (RuntimeException e) {
      throw CommandException.failure(
          Printable.of(
              "No task gets that key, since an emit on stream \"%s\" of \"%s\" would throw %s"
                  .formatted(stream.id(), stream.component(), e)));
    }
    return chosen;
  }

  /**
   * Returns a context that knows only the stream's fields, which is all that these groupings ask of
   * it.
   */
  private static WorkerTopologyContext context(Plan plan, StreamSpec stream) {
    return new WorkerTopologyContext(
        plan.submission().systemTopology(),
        plan.submission().conf(),
        Map.of(),
        Map.of(),
        Map.of(stream.component(), Map.of(stream.id(), new Fields(stream.fields()))),
        plan.submission().id(),
        "",
        "",
        0,
        List.of(),
        Map.of(),
        Map.of());
  }
}
