package dev.landfall.conformance.internal.probe;

import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;

/** What Storm gave a bolt's task, and its journal. */
public record BoltTask(
    Map<String, Object> conf, TopologyContext context, OutputCollector out, TraceWriter journal) {
  /** Runs a step on a thread of the bolt's own. */
  public void inBackground(Step<BoltTask> step) {
    var thread = new Thread(() -> step.runUnchecked(this));
    thread.setDaemon(true);
    thread.start();
  }
}
