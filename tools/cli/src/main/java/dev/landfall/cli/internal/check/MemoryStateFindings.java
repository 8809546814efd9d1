package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.oldjars.TopologyCode;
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

/**
 * Finds the state that a bolt keeps only in memory. It stays behind on Storm, and is lost at each
 * restart.
 */
final class MemoryStateFindings {
  private static final String LOST =
      " It starts empty after the move, and whenever its task restarts.";

  private MemoryStateFindings() {}

  static List<Finding> of(ComponentObjects component, TopologyCode code) {
    List<Finding> findings = new ArrayList<>();
    if (component.has(StatefulBoltExecutor.class)
        && InMemoryKeyValueStateProvider.class
            .getName()
            .equals(component.conf().get(Config.TOPOLOGY_STATE_PROVIDER))) {
      findings.add(
          FindingCode.STATE_IN_MEMORY.at(
              component.id(),
              "Its state provider keeps the state only in memory." + LOST,
              "Remove topology.state.provider, and Flink's checkpoints keep the state."));
    }
    if (component
        .all(SubtopologyBolt.class)
        .flatMap(StormFields::nodesOf)
        .anyMatch(MemoryStateFindings::keepsInMemory)) {
      findings.add(
          FindingCode.STATE_IN_MEMORY.at(
              component.id(),
              "Its Trident state is only in memory." + LOST,
              "Use a state factory that writes to a store."));
    }
    // A batch bolt's fields last only for its batch.
    if (!component.isSpout()
        && !component.has(SubtopologyBolt.class)
        && !component.has(BatchBoltExecutor.class)) {
      List<String> fields = code.traits(component.id()).filledFields();
      if (!fields.isEmpty()) {
        findings.add(
            FindingCode.STATE_IN_MEMORY.at(
                component.id(),
                "It collects data in memory, in " + String.join(", ", fields) + "." + LOST,
                "Unless that is a cache or a buffer of unacked tuples, keep it in a store."));
      }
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
