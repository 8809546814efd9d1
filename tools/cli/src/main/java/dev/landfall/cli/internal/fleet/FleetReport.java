package dev.landfall.cli.internal.fleet;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.check.Finding;
import dev.landfall.cli.internal.report.NumberText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** All that {@code fleet} has found, with the topologies in the order to move them. */
record FleetReport(List<FleetEntry> entries) {
  /** Open findings of several topologies that have one remedy. */
  record SharedCause(String code, String example, String remedy, List<String> topologies) {}

  FleetReport {
    entries = entries.stream().sorted(FleetEntry.MOVING_ORDER).toList();
  }

  int slots() {
    return entries.stream().mapToInt(FleetEntry::slots).sum();
  }

  /** A TaskManager's slots are all alike, and any worker may get any of them. */
  int slotMegabytes() {
    return entries.stream().mapToInt(FleetEntry::slotMegabytes).max().orElse(0);
  }

  /** Returns those with the most topologies first. */
  List<SharedCause> sharedCauses() {
    Map<List<String>, Map<FleetEntry, Finding>> alike = new LinkedHashMap<>();
    for (FleetEntry entry : entries) {
      for (Finding finding : entry.open()) {
        alike
            .computeIfAbsent(
                List.of(finding.code(), finding.remedy()), unused -> new LinkedHashMap<>())
            .putIfAbsent(entry, finding);
      }
    }
    return alike.values().stream()
        .filter(found -> found.size() > 1)
        .map(
            found -> {
              Finding first = found.values().iterator().next();
              return new SharedCause(
                  first.code(),
                  first.cause(),
                  first.remedy(),
                  found.keySet().stream().map(FleetEntry::name).toList());
            })
        .sorted(Comparator.comparingInt(cause -> -cause.topologies.size()))
        .toList();
  }

  /** Returns the heads, and then a row for each entry. The first four columns are text. */
  List<List<String>> table() {
    boolean isLive = entries.stream().anyMatch(each -> each.live().isPresent());
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "order",
            "topology",
            "verdict",
            isLive ? "task ids" : "line",
            "findings",
            "slots",
            "MB a slot",
            "tuples/s",
            "capacity"));
    for (FleetEntry each : entries) {
      rows.add(
          List.of(
              Integer.toString(rows.size()),
              each.name(),
              each.verdict(),
              isLive
                  ? each.live()
                      .map(storm -> storm.taskIds().isEqual() ? "equal" : "differ")
                      .orElse("-")
                  : each.source().replaceFirst("(?s)line (\\d+):.*", "$1"),
              Integer.toString(each.open().size()),
              each.slots() == 0 ? "-" : Integer.toString(each.slots()),
              each.slots() == 0 ? "-" : Integer.toString(each.slotMegabytes()),
              each.live()
                  .map(storm -> NumberText.number(Math.round(storm.tuplesPerSecond())))
                  .orElse("-"),
              each.live()
                  .map(storm -> String.format(Locale.ROOT, "%.2f", storm.capacity()))
                  .orElse("-")));
    }
    return isLive ? rows : rows.stream().map(row -> row.subList(0, row.size() - 2)).toList();
  }

  String summary() {
    return entries.isEmpty()
        ? "No topology runs on that cluster."
        : entries.stream()
            .collect(groupingBy(FleetEntry::verdict, LinkedHashMap::new, counting()))
            .entrySet()
            .stream()
            .map(each -> each.getValue() + " " + each.getKey())
            .collect(joining(", ", "Verdicts: ", "."));
  }

  String needs() {
    long unknown = entries.stream().filter(each -> each.slots() == 0).count();
    return "The Flink cluster needs %s, each with at least %d MB of managed memory: %s MB in all.%s"
        .formatted(
            NumberText.count(slots(), "slot"),
            slotMegabytes(),
            NumberText.number((long) slots() * slotMegabytes()),
            unknown == 0 ? "" : " That leaves out " + unknown + " whose size is not known.");
  }
}
