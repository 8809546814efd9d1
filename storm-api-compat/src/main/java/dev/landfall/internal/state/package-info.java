/**
 * Storm's {@code KeyValueState}, kept in an engine's checkpoints. A task works on its own copy, and
 * sends what each of Storm's commits has changed to a {@link
 * dev.landfall.internal.state.StateStore} in the engine. It holds its acks back until the store
 * says that a checkpoint has those changes.
 */
@NullMarked
package dev.landfall.internal.state;

import org.jspecify.annotations.NullMarked;
