package dev.landfall.conformance.internal.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.Settings;
import dev.landfall.conformance.internal.probe.KryoSetup;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SpecGeneratorTest {
  private final List<TopologySpec> specs =
      LongStream.rangeClosed(1, 300).mapToObj(SpecGenerator::generate).toList();

  @Test
  void aSeedNamesOneTopology() {
    assertThat(SpecGenerator.generate(7)).isEqualTo(specs.get(6));
    assertThat(specs).doesNotHaveDuplicates();
  }

  @Test
  void everyTopologyIsValidAndSmall() {
    assertThat(specs)
        .allSatisfy(
            spec -> {
              assertThat(spec.trees()).isPositive();
              assertThat(spec.size()).isLessThanOrEqualTo(SpecGenerator.MAX_SIZE);
              assertThat(spec.edges())
                  .noneMatch(edge -> spec.component(edge.target()).spout())
                  .allMatch(
                      edge ->
                          edge.stream().equals("direct")
                              == (edge.routing() == TopologySpec.Routing.DIRECT))
                  .extracting(edge -> List.of(edge.source(), edge.stream(), edge.target()))
                  .doesNotHaveDuplicates();
            });
  }

  @Test
  void theTopologiesAreMixed() {
    List<TopologySpec.Edge> edges = specs.stream().flatMap(spec -> spec.edges().stream()).toList();
    assertThat(edges)
        .extracting(TopologySpec.Edge::routing)
        .contains(TopologySpec.Routing.values());
    assertThat(edges).anyMatch(edge -> edge.source().equals(edge.target()));
    assertThat(specs)
        .anyMatch(
            spec ->
                spec.edges().stream()
                    .anyMatch(
                        edge ->
                            !edge.source().equals(edge.target())
                                && spec.edgesFrom(edge.target()).stream()
                                    .anyMatch(back -> back.target().equals(edge.source()))));
    assertThat(specs).extracting(TopologySpec::workers).contains(1, 2, 3);
    assertThat(specs).extracting(TopologySpec::ackers).contains(0, 1, 2);
    assertThat(specs)
        .flatExtracting(TopologySpec::components)
        .anyMatch(each -> each.failEvery() > 0)
        .anyMatch(each -> each.tasks() > each.executors());
  }

  @Test
  void theDefaultSeedsHaveEveryKindAndEncodingBetweenWorkers() {
    List<TopologySpec> first =
        new Settings(key -> Optional.empty())
            .seeds().stream().map(SpecGenerator::generate).toList();

    assertThat(first)
        .flatExtracting(TopologySpec::components)
        .extracting(TopologySpec.Component::kind)
        .contains(TopologySpec.Kind.values());
    assertThat(first)
        .filteredOn(each -> each.workers() > 1)
        .extracting(TopologySpec::kryoSetup)
        .contains(KryoSetup.values());
  }
}
