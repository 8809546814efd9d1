package dev.landfall.cli.internal.verify.compare;

import dev.landfall.cli.internal.verify.trial.Delivery;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.routing.Grouping;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.grouping.LoadAwareShuffleGrouping;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.grouping.ShuffleGrouping;
import org.apache.storm.trident.partition.GlobalGrouping;
import org.apache.storm.trident.partition.IndexHashGrouping;
import org.apache.storm.utils.Utils;

/** Works out from the groupings alone how closely each channel of a topology can be compared. */
public final class Channels {
  private final Plan plan;
  private final StormTopology topology;
  private final List<Subscription> subscriptions = new ArrayList<>();

  /** For each component, how closely the input of its tasks is the same in every run. */
  private final Map<String, Precision> inputs = new HashMap<>();

  /** What decides the task that a tuple goes to. */
  private enum Choice {
    CHANCE,
    VALUES,
    SENDER
  }

  private record Subscription(
      String from, String stream, String to, String grouping, Choice choice) {}

  private Channels(Plan plan, Set<List<String>> randomlyKeyed) {
    this.plan = plan;
    topology = plan.submission().userTopology();
    topology
        .get_bolts()
        .forEach(
            (id, bolt) ->
                bolt.get_common()
                    .get_inputs()
                    .forEach(
                        (stream, grouping) ->
                            subscriptions.add(
                                new Subscription(
                                    stream.get_componentId(),
                                    stream.get_streamId(),
                                    id,
                                    Grouping.of(grouping).name(),
                                    randomlyKeyed.contains(
                                            List.of(
                                                stream.get_componentId(),
                                                stream.get_streamId(),
                                                id))
                                        ? Choice.CHANCE
                                        : choiceOf(grouping)))));
    subscriptions.removeIf(
        each -> !Delivery.isData(each.stream()) || Utils.isSystemId(each.from()));
    subscriptions.sort(Comparator.comparing(Subscription::to));
    // Each pass can only lower a precision, so this loop also ends for a topology with a cycle.
    for (Map<String, Precision> before = null; !inputs.equals(before); ) {
      before = Map.copyOf(inputs);
      topology.get_bolts().keySet().forEach(bolt -> inputs.put(bolt, inputOf(bolt)));
    }
  }

  /**
   * Returns the channels so that a cause comes before its effects, and acks last.
   *
   * @param randomlyKeyed the {@link Channel#key}s of the fields groupings whose keys may differ in
   *     each run
   */
  public static List<Channel> of(Plan plan, Set<List<String>> randomlyKeyed) {
    Channels channels = new Channels(plan, randomlyKeyed);
    List<String> senders =
        plan.components().stream().map(Component::id).filter(id -> !Utils.isSystemId(id)).toList();
    return Stream.concat(
            senders.stream().flatMap(channels::from),
            senders.stream()
                .filter(channels.topology.get_spouts()::containsKey)
                .flatMap(
                    id ->
                        Stream.of(Delivery.RESULTS, Delivery.OUTCOMES)
                            .map(
                                stream ->
                                    new Channel(id, stream, "", "", Precision.BY_TASK, false))))
        .toList();
  }

  private Stream<Channel> from(String sender) {
    ComponentCommon common = Utils.getComponentCommon(topology, sender);
    boolean isClocked = isClocked(common);
    List<Channel> channels = new ArrayList<>();
    for (String stream : new TreeSet<>(common.get_streams().keySet())) {
      List<Channel> subscribed =
          subscriptions.stream()
              .filter(each -> each.from().equals(sender) && each.stream().equals(stream))
              .map(
                  each ->
                      new Channel(sender, stream, each.to(), each.grouping(), of(each), isClocked))
              .toList();
      channels.addAll(subscribed);
      if (subscribed.isEmpty() && Delivery.isData(stream)) {
        channels.add(new Channel(sender, stream, "", "", input(sender), isClocked));
      }
    }
    return channels.stream();
  }

  private Precision of(Subscription subscription) {
    Precision sender = input(subscription.from());
    boolean hasOneTask = plan.component(subscription.to()).tasks().size() == 1;
    return switch (hasOneTask ? Choice.VALUES : subscription.choice()) {
      case CHANCE -> Precision.TOTALS;
      case VALUES -> sender == Precision.TOTALS ? Precision.BY_TASK : sender;
      case SENDER -> sender;
    };
  }

  private Precision input(String component) {
    return inputs.getOrDefault(component, Precision.IN_ORDER);
  }

  /**
   * Returns the precision of a bolt's input. Storm keeps the order between two tasks, across
   * streams, and no other order.
   */
  private Precision inputOf(String bolt) {
    List<Subscription> in = subscriptions.stream().filter(each -> each.to().equals(bolt)).toList();
    var all = Utils.getComponentCommon(topology, bolt).get_inputs();
    long senders =
        in.stream()
            .flatMap(each -> plan.component(each.from()).tasks().stream())
            .distinct()
            .count();
    boolean hasOneOrder = in.isEmpty() || (senders == 1 && all.size() == in.size());
    return Stream.concat(
            in.stream().map(this::of),
            Stream.of(hasOneOrder ? Precision.IN_ORDER : Precision.BY_TASK))
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  /**
   * Whether the bolt's output may depend on the clock. Trident's bolts do not count, as they take
   * ticks only to forget old batches.
   */
  private boolean isClocked(ComponentCommon common) {
    Map<String, Object> conf = Confs.ofComponent(plan.submission().conf(), common);
    return common.is_set_inputs()
        && !common.get_inputs().isEmpty()
        && common.get_streams().keySet().stream().noneMatch(id -> id.startsWith("$coord-"))
        && Stream.of(
                Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS,
                Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_DURATION_MS,
                Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_DURATION_MS)
            .anyMatch(key -> conf.get(key) != null);
  }

  private static Choice choiceOf(org.apache.storm.generated.Grouping grouping) {
    return switch (grouping.getSetField()) {
      case SHUFFLE, NONE, LOCAL_OR_SHUFFLE -> Choice.CHANCE;
      case FIELDS, ALL -> Choice.VALUES;
      case DIRECT, CUSTOM_OBJECT -> Choice.SENDER;
      case CUSTOM_SERIALIZED ->
          choiceOfCustom(Utils.javaDeserialize(grouping.get_custom_serialized(), Object.class));
    };
  }

  private static Choice choiceOfCustom(Object grouping) {
    if (grouping instanceof PartialKeyGrouping
        || grouping instanceof ShuffleGrouping
        || grouping instanceof LoadAwareShuffleGrouping) {
      return Choice.CHANCE;
    }
    return grouping instanceof IndexHashGrouping || grouping instanceof GlobalGrouping
        ? Choice.VALUES
        : Choice.SENDER;
  }
}
