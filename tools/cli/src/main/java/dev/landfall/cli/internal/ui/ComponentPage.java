package dev.landfall.cli.internal.ui;

import dev.landfall.cli.internal.report.HtmlTag;
import dev.landfall.cli.internal.report.NumberText;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.ExecutorSpec;
import java.util.List;
import java.util.stream.Stream;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.utils.WrappedNotAliveException;

/** One component: its tasks, its errors, and the workers that run it. */
final class ComponentPage {
  private ComponentPage() {}

  static List<HtmlTag> of(LiveTopology topology, String id) throws NotAliveException {
    Component component =
        topology.plan().components().stream()
            .filter(each -> each.id().equals(id))
            .findFirst()
            .orElseThrow(
                () -> new WrappedNotAliveException(topology.name() + " has no component " + id));
    return List.of(
        Parts.header(
            id,
            List.of(
                HtmlTag.of("a", "in " + topology.name())
                    .styled("badge")
                    .with("href", Parts.topologyLink(topology.id()))),
            "A %s of %s"
                .formatted(
                    component.isSpout() ? "spout" : "bolt",
                    NumberText.count(component.executors().size(), "executor"))),
        HtmlTag.of("h2", "Tasks, over the last five seconds"),
        HtmlTag.table(
            "tasks figures-from-3",
            Stream.concat(Stream.of("Task", "Worker"), Rates.HEADS.stream()).toList(),
            component.tasks().stream()
                .map(
                    task ->
                        new HtmlTag("tr")
                            .add(HtmlTag.of("td", task.toString()))
                            .add(
                                HtmlTag.of(
                                    "td",
                                    Integer.toString(topology.plan().executorOf(task).worker())))
                            .add(topology.ratesOf(List.of(task)).cells(component.isSpout())))
                .toList()),
        HtmlTag.of("h2", "Latest errors"),
        Parts.errors(topology.errorsOf(id)),
        HtmlTag.of("h2", "Workers"),
        Parts.workers(
            topology,
            component.executors().stream().map(ExecutorSpec::worker).distinct().sorted().toList()));
  }
}
