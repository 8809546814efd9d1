/**
 * Moves tuples and acks between executors in batches. An {@link Outbox} fills them, an engine
 * carries each as a {@link BatchRecord}, and the {@link Inboxes} of the receiving JVM puts it into
 * an {@link Inbox}.
 */
@NullMarked
package dev.landfall.internal.transport;

import org.jspecify.annotations.NullMarked;
