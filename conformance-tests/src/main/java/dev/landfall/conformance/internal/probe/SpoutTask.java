package dev.landfall.conformance.internal.probe;

import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;

/** What Storm gave a spout's task, and its journal. */
public record SpoutTask(
    Map<String, Object> conf,
    TopologyContext context,
    SpoutOutputCollector out,
    TraceWriter journal) {}
