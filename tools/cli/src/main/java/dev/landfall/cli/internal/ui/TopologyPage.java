package dev.landfall.cli.internal.ui;

import dev.landfall.cli.internal.explain.Explanation;
import dev.landfall.cli.internal.explain.TopologyPicture;
import dev.landfall.cli.internal.report.HtmlTag;
import dev.landfall.internal.plan.Component;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.utils.Utils;

/** One topology: its picture, components, workers and latest errors. */
final class TopologyPage {
  private static final int ERRORS = 10;

  private TopologyPage() {}

  static List<HtmlTag> of(LiveTopology topology) {
    Explanation structure = Explanation.of(topology.plan());
    List<HtmlTag> badges =
        new ArrayList<>(
            List.of(
                Parts.badge(topology.health().condition()),
                HtmlTag.of("span", topology.summary().get_status()).styled("badge")));
    topology
        .bottleneck()
        .ifPresent(
            bolt ->
                badges.add(
                    HtmlTag.of("a", "bottleneck: " + bolt)
                        .styled("bottleneck badge warning")
                        .with("href", Parts.componentLink(topology.id(), bolt))));
    return List.of(
        Parts.header(
            topology.name(),
            badges,
            structure.size() + ", up " + Parts.duration(topology.summary().get_uptime_secs())),
        new TopologyPicture(structure, new LiveOverlay(topology), "t").figure(),
        HtmlTag.of("h2", "Components, over the last five seconds"),
        HtmlTag.table(
            "rates figures-from-2",
            Stream.concat(Stream.of("Component", "Tasks"), Rates.HEADS.stream()).toList(),
            topology.plan().components().stream()
                .filter(each -> !Utils.isSystemId(each.id()))
                .map(each -> row(topology, each))
                .toList()),
        HtmlTag.of("h2", "Latest errors"),
        Parts.errors(topology.errors().stream().limit(ERRORS).toList()),
        HtmlTag.of("h2", "Workers"),
        Parts.workers(
            topology, IntStream.range(0, topology.plan().workerCount()).boxed().toList()));
  }

  private static HtmlTag row(LiveTopology topology, Component component) {
    return new HtmlTag("tr")
        .add(Parts.linkCell(component.id(), Parts.componentLink(topology.id(), component.id())))
        .add(Parts.numberCells(component.tasks().size()))
        .add(topology.ratesOf(component.tasks()).cells(component.isSpout()));
  }
}
