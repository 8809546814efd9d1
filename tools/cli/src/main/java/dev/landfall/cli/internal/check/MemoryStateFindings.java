package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.dataflow.ComponentFlow;
import dev.landfall.cli.internal.program.StormFields;
import java.util.ArrayList;
import java.util.List;
import org.apache.storm.Config;
import org.apache.storm.coordination.BatchBoltExecutor;
import org.apache.storm.state.InMemoryKeyValueStateProvider;
import org.apache.storm.topology.StatefulBoltExecutor;
import org.apache.storm.trident.planner.Node;
import org.apache.storm.trident.planner.ProcessorNode;
import org.apache.storm.trident.planner.SubtopologyBolt;
import org.apache.storm.trident.testing.LRUMemoryMapState;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.trident.windowing.InMemoryWindowsStoreFactory;
import org.apache.storm.trident.windowing.WindowTridentProcessor;

/** Finds the state that a bolt keeps only in memory, and that therefore stays behind on Storm. */
final class MemoryStateFindings {
  private static final String LOST =
      " That state stays behind on Storm, and starts empty after the move.";
  private static final String REMEDY =
      "Cut over at a time when the state may start empty, or feed it the input again, and then accept this warning.";

  private MemoryStateFindings() {}

  static List<Finding> of(ComponentObjects component, ComponentFlow flow) {
    List<Finding> findings = new ArrayList<>();
    if (component.has(StatefulBoltExecutor.class)
        && InMemoryKeyValueStateProvider.class
            .getName()
            .equals(component.conf().get(Config.TOPOLOGY_STATE_PROVIDER))) {
      findings.add(
          FindingCode.STATE_IN_MEMORY.at(
              component.id(),
              component.subject()
                  + " names a state provider that keeps its state only in memory."
                  + LOST,
              "Remove topology.state.provider, and Flink's checkpoints keep the state."));
    }
    if (component
        .all(SubtopologyBolt.class)
        .flatMap(StormFields::nodesOf)
        .anyMatch(MemoryStateFindings::keepsInMemory)) {
      findings.add(
          FindingCode.STATE_IN_MEMORY.at(
              component.id(),
              component.subject() + " keeps its Trident state or window only in memory." + LOST,
              REMEDY));
    }
    // A batch bolt's fields last only for its batch.
    if (!component.isSpout()
        && !component.has(BatchBoltExecutor.class)
        && !flow.state().isEmpty()) {
      findings.add(
          FindingCode.STATE_IN_MEMORY.at(
              component.id(),
              "%s keeps data from one tuple to the next in %s."
                      .formatted(component.subject(), String.join(", ", flow.state()))
                  + LOST,
              REMEDY));
    }
    return findings;
  }

  private static boolean keepsInMemory(Node node) {
    if (node instanceof ProcessorNode step
        && step.processor instanceof WindowTridentProcessor windows) {
      return StormFields.read(WindowTridentProcessor.class, "windowStoreFactory", windows)
          instanceof InMemoryWindowsStoreFactory;
    }
    return node.stateInfo != null
        && (node.stateInfo.spec.stateFactory instanceof MemoryMapState.Factory
            || node.stateInfo.spec.stateFactory instanceof LRUMemoryMapState.Factory);
  }
}
