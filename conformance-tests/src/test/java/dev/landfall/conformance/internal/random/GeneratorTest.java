package dev.landfall.conformance.internal.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.Settings;
import dev.landfall.conformance.internal.probe.Encoding;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class GeneratorTest {
  private final List<Blueprint> blueprints =
      LongStream.rangeClosed(1, 300).mapToObj(Generator::generate).toList();

  @Test
  void aSeedNamesOneTopology() {
    assertThat(Generator.generate(7)).isEqualTo(blueprints.get(6));
    assertThat(blueprints).doesNotHaveDuplicates();
  }

  @Test
  void everyTopologyIsValidAndSmall() {
    assertThat(blueprints)
        .allSatisfy(
            blueprint -> {
              assertThat(blueprint.trees()).isPositive();
              assertThat(blueprint.size()).isLessThanOrEqualTo(Generator.MAX_SIZE);
              assertThat(blueprint.edges())
                  .noneMatch(edge -> blueprint.component(edge.target()).spout())
                  .allMatch(
                      edge ->
                          edge.stream().equals("direct")
                              == (edge.routing() == Blueprint.Routing.DIRECT))
                  .extracting(edge -> List.of(edge.source(), edge.stream(), edge.target()))
                  .doesNotHaveDuplicates();
            });
  }

  @Test
  void theTopologiesAreMixed() {
    List<Blueprint.Edge> edges =
        blueprints.stream().flatMap(blueprint -> blueprint.edges().stream()).toList();
    assertThat(edges).extracting(Blueprint.Edge::routing).contains(Blueprint.Routing.values());
    assertThat(edges).anyMatch(edge -> edge.source().equals(edge.target()));
    assertThat(blueprints)
        .anyMatch(
            blueprint ->
                blueprint.edges().stream()
                    .anyMatch(
                        edge ->
                            !edge.source().equals(edge.target())
                                && blueprint.edgesFrom(edge.target()).stream()
                                    .anyMatch(back -> back.target().equals(edge.source()))));
    assertThat(blueprints).extracting(Blueprint::workers).contains(1, 2, 3);
    assertThat(blueprints).extracting(Blueprint::ackers).contains(0, 1, 2);
    assertThat(blueprints)
        .flatExtracting(Blueprint::components)
        .anyMatch(each -> each.failEvery() > 0)
        .anyMatch(each -> each.tasks() > each.executors());
  }

  @Test
  void theDefaultSeedsHaveEveryKindAndEncodingBetweenWorkers() {
    List<Blueprint> first =
        new Settings(key -> Optional.empty()).seeds().stream().map(Generator::generate).toList();

    assertThat(first)
        .flatExtracting(Blueprint::components)
        .extracting(Blueprint.Component::kind)
        .contains(Blueprint.Kind.values());
    assertThat(first)
        .filteredOn(each -> each.workers() > 1)
        .extracting(Blueprint::encoding)
        .contains(Encoding.values());
  }
}
