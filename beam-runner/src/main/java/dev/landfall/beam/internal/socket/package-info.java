/**
 * The feedback channel between JVMs, since a pipeline can have no cycle. Start at {@link
 * SocketChannel}.
 */
@NullMarked
package dev.landfall.beam.internal.socket;

import org.jspecify.annotations.NullMarked;
