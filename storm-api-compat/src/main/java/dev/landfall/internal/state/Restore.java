package dev.landfall.internal.state;

import java.io.Serializable;

/**
 * The savepoint or checkpoint from which a topology is to start.
 *
 * @param mayDropState whether the user has agreed to lose the state that does not fit
 */
public record Restore(String path, boolean mayDropState) implements Serializable {}
