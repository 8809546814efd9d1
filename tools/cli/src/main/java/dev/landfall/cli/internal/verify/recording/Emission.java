package dev.landfall.cli.internal.verify.recording;

import java.io.Serializable;

/**
 * One tuple of a spout. Tasks are given by index, since ids shift when a topology changes.
 *
 * @param topology its place among those that main submits
 * @param directTo the component of an {@code emitDirect}, or empty
 * @param isTracked whether it had a message id
 * @param batch Trident's transaction id, or 0
 * @param values as Storm's Kryo writes them
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record Emission(
    int topology,
    String spout,
    int taskIndex,
    String stream,
    String directTo,
    int directIndex,
    boolean isTracked,
    long batch,
    byte[] values)
    implements Serializable {}
