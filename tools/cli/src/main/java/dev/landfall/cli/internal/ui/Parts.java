package dev.landfall.cli.internal.ui;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.cli.internal.report.HtmlTag;
import dev.landfall.internal.health.Health;
import dev.landfall.internal.health.WorkerHealth;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.utils.Time;

/** The elements and spellings that the pages share. */
final class Parts {
  private Parts() {}

  static HtmlTag header(String title, List<HtmlTag> badges, String aside) {
    return new HtmlTag("header")
        .add(HtmlTag.of("h1", title))
        .add(badges)
        .add(HtmlTag.of("p", aside).styled("quiet"));
  }

  static HtmlTag badge(Health.Condition condition) {
    String style =
        switch (condition) {
          case HEALTHY -> "ready";
          case STARTING, UNKNOWN -> "plain";
          case RESTARTING, WAITING_FOR_SLOTS -> "warning";
          case CRASHING, UNREACHABLE -> "blocker";
        };
    return HtmlTag.of("span", condition.name().toLowerCase(Locale.ROOT).replace('_', ' '))
        .styled("health badge " + style);
  }

  static String topologyLink(String id) {
    return "topology.html?id=" + URLEncoder.encode(id, UTF_8);
  }

  static String componentLink(String topologyId, String component) {
    return "component.html?topology_id="
        + URLEncoder.encode(topologyId, UTF_8)
        + "&id="
        + URLEncoder.encode(component, UTF_8);
  }

  static HtmlTag linkCell(String text, String link) {
    return new HtmlTag("td").styled("id").add(HtmlTag.of("a", text).with("href", link));
  }

  static List<HtmlTag> numberCells(Object... numbers) {
    return Stream.of(numbers)
        .map(number -> HtmlTag.of("td", number.toString()).styled("number"))
        .toList();
  }

  static String rate(double perSecond) {
    return String.format(
        Locale.ROOT, perSecond > 0 && perSecond < 10 ? "%.1f/s" : "%,.0f/s", perSecond);
  }

  static String percent(double share) {
    return Math.round(100 * share) + "%";
  }

  static String millis(double millis) {
    return String.format(Locale.ROOT, millis < 10 ? "%.2f ms" : "%,.0f ms", millis);
  }

  /** As Storm's UI spells it, such as {@code 1h 0m 5s}. */
  static String duration(long seconds) {
    Duration time = Duration.ofSeconds(seconds);
    return "%dd %dh %dm %ds"
        .formatted(time.toDays(), time.toHoursPart(), time.toMinutesPart(), time.toSecondsPart())
        .replaceFirst("^(0[dhm] )+", "");
  }

  static HtmlTag workers(LiveTopology topology, Collection<Integer> indexes) {
    List<HtmlTag> rows = new ArrayList<>();
    for (int index : indexes) {
      Optional<WorkerHealth> worker = topology.worker(index);
      rows.add(
          new HtmlTag("tr")
              .add(HtmlTag.of("td", Integer.toString(index)))
              .add(
                  HtmlTag.of(
                          "td",
                          worker
                              .map(each -> each.address().host() + ":" + each.address().port())
                              .orElse(""))
                      .styled("id"))
              .add(
                  new HtmlTag("td")
                      .add(
                          badge(
                              worker
                                  .map(
                                      each ->
                                          Health.of(1, true, each.hasStarted(), List.of(each))
                                              .condition())
                                  .orElse(topology.ofMissingWorker()))))
              .add(
                  numberCells(
                      worker
                          .filter(WorkerHealth::isRunning)
                          .map(each -> duration(each.uptimeSeconds()))
                          .orElse(""),
                      worker.map(WorkerHealth::restarts).orElse(0L))));
    }
    return HtmlTag.table(
        "workers figures-from-4",
        List.of("Worker", "Address", "Health", "Uptime", "Restarts"),
        rows);
  }

  /** Each shows its first line, and opens to its whole text. */
  static HtmlTag errors(List<LiveTopology.Problem> errors) {
    if (errors.isEmpty()) {
      return HtmlTag.of("p", "None.").styled("quiet");
    }
    HtmlTag list = new HtmlTag("div").styled("errors");
    for (LiveTopology.Problem problem : errors) {
      ErrorInfo error = problem.error();
      List<String> lines = error.get_error().replace("\t", "    ").lines().toList();
      list.add(
          new HtmlTag("details")
              .with("id", "error" + Integer.toHexString(problem.hashCode()))
              .add(
                  new HtmlTag("summary")
                      .add(
                          HtmlTag.of(
                                  "span",
                                  duration(Math.max(0, Time.deltaSecs(error.get_error_time_secs())))
                                      + " ago")
                              .styled("quiet"))
                      .add(HtmlTag.of("b", problem.source()))
                      .text(lines.isEmpty() ? "" : lines.get(0)))
              .add(lines.stream().map(line -> HtmlTag.of("pre", line)).toList()));
    }
    return list;
  }
}
