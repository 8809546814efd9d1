package dev.landfall.internal.link;

import dev.landfall.internal.worker.WorkerAddress;
import java.io.Serializable;

/**
 * What the other workers need to know of one.
 *
 * @param life changes whenever its process has died, and so has lost tuples
 */
public record WorkerState(WorkerAddress address, long life) implements Serializable {}
