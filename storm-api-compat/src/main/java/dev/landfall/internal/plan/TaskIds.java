package dev.landfall.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;

/** A topology's task ids as Storm numbers them, those of its own components included. */
public record TaskIds(Map<Integer, String> owners, Map<String, List<Integer>> byComponent) {
  /** The topology's components must have their task counts. */
  public static TaskIds of(StormTopology topology, Map<String, Object> conf)
      throws InvalidTopologyException {
    Map<Integer, String> owners = new TreeMap<>(StormCommon.stormTaskInfo(topology, conf));
    Map<String, List<Integer>> tasks = new TreeMap<>();
    owners.forEach((task, id) -> tasks.computeIfAbsent(id, unused -> new ArrayList<>()).add(task));
    return new TaskIds(owners, tasks);
  }
}
