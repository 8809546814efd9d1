package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.dataflow.ComponentFlow;
import dev.landfall.cli.internal.dataflow.EmittedValue;
import dev.landfall.cli.internal.dataflow.IdentityHashes;
import dev.landfall.cli.internal.dataflow.ProgramCode;
import dev.landfall.cli.internal.oldjars.TopologyCode;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.StreamSpec;
import dev.landfall.internal.routing.Grouping;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;

/** Finds the fields groupings whose keys each worker's JVM would send to another task. */
final class KeyFindings {
  private final Plan plan;
  private final TopologyCode code;
  private final Map<String, ComponentFlow> flows;

  KeyFindings(Plan plan, TopologyCode code, Map<String, ComponentFlow> flows) {
    this.plan = plan;
    this.code = code;
    this.flows = flows;
  }

  List<Finding> find() {
    if (plan.workerCount() == 1) {
      return List.of();
    }
    List<Finding> findings = new ArrayList<>();
    for (StreamSpec stream : plan.streams()) {
      for (StreamSpec.Subscription each : stream.subscriptions()) {
        if (each.grouping() instanceof Grouping.ByFields grouping
            && flows.containsKey(each.bolt())
            && plan.component(each.bolt()).tasks().size() > 1) {
          for (String field : grouping.fields()) {
            unstableClass(stream, field, new HashSet<>())
                .findFirst()
                .ifPresent(type -> findings.add(describe(each.bolt(), stream, field, type)));
          }
        }
      }
    }
    return findings;
  }

  private Finding describe(String bolt, StreamSpec stream, String field, String type) {
    Map<String, Object> conf = plan.submission().conf();
    return FindingCode.KEY_HASHES_BY_IDENTITY.at(
        bolt,
        "Bolt \"%s\" groups by the field \"%s\" of \"%s\", which holds %s. Its hash differs in each JVM, so equal keys from two workers reach different tasks."
            .formatted(bolt, field, stream.component(), type),
        "Run it with -c topology.workers=1 -c topology.acker.executors=%d, which keeps its task ids. Or emit a key that hashes by content, such as an enum's name."
            .formatted(
                ObjectReader.getInt(
                    conf.get(Config.TOPOLOGY_ACKER_EXECUTORS),
                    ObjectReader.getInt(conf.get(Config.TOPOLOGY_WORKERS)))));
  }

  /** Follows a value that is only passed on back to the component that has made it. */
  private Stream<String> unstableClass(StreamSpec stream, Object field, Set<List<Object>> visited) {
    String sender = stream.component();
    int position = field instanceof Integer index ? index : stream.fields().indexOf(field);
    ComponentFlow flow = flows.get(sender);
    if (flow == null || position < 0 || !visited.add(List.of(stream.globalId(), position))) {
      return Stream.empty();
    }
    ProgramCode reached = code.reachedBy(sender);
    List<String> found = new ArrayList<>();
    for (EmittedValue value : flow.emits()) {
      if (value.stream().map(stream.id()::equals).orElse(true)
          && value.position().orElse(position) == position) {
        value
            .classes()
            .forEach(type -> IdentityHashes.describe(type, reached).ifPresent(found::add));
        for (Object input : value.position().isEmpty() ? Set.of(position) : value.inputFields()) {
          inputsOf(sender)
              .forEach(upstream -> unstableClass(upstream, input, visited).forEach(found::add));
        }
      }
    }
    return found.stream().sorted();
  }

  private Stream<StreamSpec> inputsOf(String bolt) {
    return plan.streams().stream()
        .filter(
            stream -> stream.subscriptions().stream().anyMatch(each -> each.bolt().equals(bolt)));
  }
}
