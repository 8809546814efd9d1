/**
 * Where Storm code meets a native program. Start at {@link Embedding}. An <em>input spout</em> is a
 * spout that the engine feeds, and an <em>output bolt</em> a bolt that the engine drains; an {@link
 * InProcessTopology} runs both, and what lies between them, in one engine instance.
 */
@NullMarked
package dev.landfall.internal.embedding;

import org.jspecify.annotations.NullMarked;
