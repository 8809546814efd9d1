package dev.landfall.conformance.internal.random;

import dev.landfall.conformance.internal.probe.KryoSetup;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Makes the topology that belongs to a seed. */
public final class SpecGenerator {
  static final int MAX_SIZE = 600;

  /** Component ids. They sort on both sides of {@code __acker}, and not as their numbers would. */
  private static final List<String> IDS =
      List.of("1st", "Upper", "Z", "a", "b10", "b9", "lower", "z");

  private static final List<String> STREAMS = List.of("default", "side");

  private static final List<TopologySpec.Kind> BOLTS =
      List.of(
          TopologySpec.Kind.BOLT,
          TopologySpec.Kind.WINDOW,
          TopologySpec.Kind.STATEFUL_BOLT,
          TopologySpec.Kind.PERSISTENT_WINDOW);

  private final SplittableRandom random;

  /**
   * The kinds of bolt and the Kryo setup rotate with the seed, so that a few consecutive seeds
   * cover all of them.
   */
  private final List<TopologySpec.Kind> kinds;

  private final KryoSetup kryoSetup;

  private SpecGenerator(long seed) {
    kinds = BOLTS.subList(0, 1 + Math.floorMod(seed, BOLTS.size()));
    kryoSetup = List.of(KryoSetup.values()).get(Math.floorMod(seed, KryoSetup.values().length));
    random = new SplittableRandom(seed);
  }

  /** Returns a random topology, which is always the same for the same seed. */
  public static TopologySpec generate(long seed) {
    return Stream.generate(new SpecGenerator(seed)::spec)
        .filter(spec -> spec.size() <= MAX_SIZE && spec.isRunnable())
        .findFirst()
        .orElseThrow();
  }

  private TopologySpec spec() {
    List<String> ids = new ArrayList<>(IDS);
    int spouts = random.nextInt(1, 3);
    int count = spouts + random.nextInt(2, 5);
    List<TopologySpec.Component> components = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int executors = random.nextInt(1, 4);
      int failEvery = i >= spouts && random.nextInt(3) == 0 ? random.nextInt(3, 12) : 0;
      components.add(
          new TopologySpec.Component(
              ids.remove(random.nextInt(ids.size())),
              i < spouts
                  ? TopologySpec.Kind.SPOUT
                  : i == spouts ? kinds.get(kinds.size() - 1) : pick(kinds),
              executors,
              executors + random.nextInt(3),
              failEvery));
    }
    List<TopologySpec.Edge> edges = new ArrayList<>();
    // Each bolt subscribes to a component before it. The extra edges may point backwards, which
    // makes cycles.
    for (int i = spouts; i < count; i++) {
      connect(components.get(random.nextInt(i)), components.get(i), edges);
    }
    for (int extra = random.nextInt(5); extra > 0; extra--) {
      connect(pick(components), pick(components.subList(spouts, count)), edges);
    }
    int workers = random.nextInt(1, 4);
    return new TopologySpec(
        workers,
        random.nextInt(4),
        random.nextInt(4, 13),
        random.nextInt(2, 5),
        kryoSetup,
        List.copyOf(components),
        List.copyOf(edges));
  }

  private void connect(
      TopologySpec.Component source, TopologySpec.Component target, List<TopologySpec.Edge> edges) {
    TopologySpec.Routing routing = pick(List.of(TopologySpec.Routing.values()));
    String stream = routing == TopologySpec.Routing.DIRECT ? "direct" : pick(STREAMS);
    if (edges.stream()
        .noneMatch(
            edge ->
                edge.equals(
                    new TopologySpec.Edge(source.id(), stream, target.id(), edge.routing())))) {
      edges.add(new TopologySpec.Edge(source.id(), stream, target.id(), routing));
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
