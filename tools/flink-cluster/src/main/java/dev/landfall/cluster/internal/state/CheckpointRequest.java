package dev.landfall.cluster.internal.state;

import org.apache.flink.runtime.operators.coordination.CoordinationRequest;

/**
 * Acks wait for a checkpoint that is later than the last one which a subtask of the {@link
 * StateOperator} has taken.
 */
public record CheckpointRequest(long lastTaken) implements CoordinationRequest {}
