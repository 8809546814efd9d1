package dev.landfall.internal.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.storm.Config;
import org.apache.storm.Thrift;
import org.apache.storm.daemon.GrouperFactory;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.tuple.Fields;

/** Holds each router to the grouper that Storm builds for the same subscription. */
class RoutingPropertiesTest {
  private static final List<String> FIELDS = List.of("a", "b", "c");
  private static final int SENDER = 99;

  @Property(seed = "1", tries = 300)
  void deterministicGroupingsPickStormsTasks(
      @ForAll("deterministic") org.apache.storm.generated.Grouping grouping,
      @ForAll("targets") List<Integer> targets,
      @ForAll("tuples") List<List<Object>> tuples) {
    Router ours = ours(grouping, targets, List.of());
    CustomStreamGrouping storms = storms(grouping, targets, List.of());

    for (List<Object> values : tuples) {
      assertThat(choose(ours, values)).isEqualTo(storms.chooseTasks(SENDER, values));
    }
  }

  @Property(seed = "2", tries = 200)
  void shufflesGiveEachTaskStormsShare(
      @ForAll boolean prefersLocal,
      @ForAll("targets") List<Integer> targets,
      @ForAll @Size(max = 6) List<@IntRange(min = 1, max = 20) Integer> workerTasks) {
    var grouping =
        prefersLocal ? Thrift.prepareLocalOrShuffleGrouping() : Thrift.prepareShuffleGrouping();
    Router ours = ours(grouping, targets, workerTasks);
    CustomStreamGrouping storms = storms(grouping, targets, workerTasks);
    List<Integer> ourTasks = new ArrayList<>();
    List<Integer> stormsTasks = new ArrayList<>();

    // Whole rotations, however many of the up to eight targets take part.
    for (int i = 0; i < 840; i++) {
      ourTasks.addAll(choose(ours, List.of(i)));
      stormsTasks.addAll(storms.chooseTasks(SENDER, List.of(i)));
    }

    assertThat(ourTasks.stream().sorted().toList())
        .isEqualTo(stormsTasks.stream().sorted().toList());
  }

  @Property(seed = "3", tries = 50)
  void noneDrawsOneOfAllTargets(@ForAll("targets") List<Integer> targets) {
    Router ours = ours(Thrift.prepareNoneGrouping(), targets, targets.subList(0, 1));

    List<Integer> chosen =
        IntStream.range(0, 500).boxed().flatMap(i -> choose(ours, List.of(i)).stream()).toList();

    assertThat(chosen).hasSize(500).hasSameElementsAs(targets);
  }

  @Provide
  Arbitrary<org.apache.storm.generated.Grouping> deterministic() {
    Arbitrary<List<String>> keys =
        Arbitraries.of(FIELDS).list().uniqueElements().ofMinSize(1).ofMaxSize(3);
    return Arbitraries.frequencyOf(
        net.jqwik.api.Tuple.of(6, keys.map(Thrift::prepareFieldsGrouping)),
        net.jqwik.api.Tuple.of(
            3,
            keys.map(
                key ->
                    Thrift.prepareCustomStreamGrouping(new PartialKeyGrouping(new Fields(key))))),
        net.jqwik.api.Tuple.of(
            1, Arbitraries.of(Thrift.prepareGlobalGrouping(), Thrift.prepareAllGrouping())));
  }

  @Provide
  Arbitrary<List<Integer>> targets() {
    return Combinators.combine(
            Arbitraries.integers().between(1, 12), Arbitraries.integers().between(1, 8))
        .as((first, count) -> IntStream.range(first, first + count).boxed().toList());
  }

  @Provide
  Arbitrary<List<List<Object>>> tuples() {
    Arbitrary<Object> plain =
        Arbitraries.oneOf(
            Arbitraries.strings().ofMaxLength(12),
            Arbitraries.integers(),
            Arbitraries.longs(),
            Arbitraries.shorts(),
            Arbitraries.doubles(),
            Arbitraries.floats(),
            Arbitraries.chars(),
            Arbitraries.bigIntegers(),
            Arbitraries.<Object>of(
                true, false, -0.0, Double.NaN, TimeUnit.DAYS, "polygenelubricants"),
            Arbitraries.bytes().array(byte[].class).ofMaxSize(4),
            Arbitraries.integers().array(int[].class).ofMaxSize(4),
            Arbitraries.doubles().array(double[].class).ofMaxSize(4));
    Arbitrary<Object> key =
        Arbitraries.<Object>oneOf(
                plain, plain.list().ofMaxSize(3), plain.list().ofMaxSize(3).map(List::toArray))
            .injectNull(0.05);
    return key.list().ofSize(FIELDS.size()).list().ofMinSize(1).ofMaxSize(20);
  }

  private static List<Integer> choose(Router router, List<Object> values) {
    List<Integer> chosen = new ArrayList<>();
    router.choose(SENDER, values, chosen);
    return chosen;
  }

  private static Router ours(
      org.apache.storm.generated.Grouping grouping,
      List<Integer> targets,
      List<Integer> workerTasks) {
    return Grouping.of(grouping)
        .bind(
            new Binding(
                new GlobalStreamId("from", "s"),
                FIELDS,
                "to",
                targets,
                context(workerTasks),
                new Random(0)));
  }

  private static CustomStreamGrouping storms(
      org.apache.storm.generated.Grouping grouping,
      List<Integer> targets,
      List<Integer> workerTasks) {
    return GrouperFactory.mkGrouper(
        context(workerTasks),
        "from",
        "s",
        new Fields(FIELDS),
        grouping,
        targets,
        Map.of(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, true));
  }

  private static WorkerTopologyContext context(List<Integer> workerTasks) {
    return new WorkerTopologyContext(
        null,
        Map.of(Config.STORM_CLUSTER_MODE, "local"),
        Map.of(),
        Map.of(),
        Map.of("from", Map.of("s", new Fields(FIELDS))),
        "id",
        null,
        null,
        0,
        workerTasks,
        Map.of(),
        Map.of());
  }
}
