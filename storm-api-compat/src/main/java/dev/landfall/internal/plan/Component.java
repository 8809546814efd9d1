package dev.landfall.internal.plan;

import java.io.Serializable;
import java.util.List;

/** A spout or bolt that runs. The acker and the event logger own task ids, but do not run. */
public record Component(
    String id,
    boolean isSpout,
    List<Integer> tasks,
    List<ExecutorSpec> executors,
    List<StreamSpec> streams)
    implements Serializable {}
