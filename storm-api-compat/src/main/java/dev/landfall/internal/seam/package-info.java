/**
 * Where Storm code meets a native program. Start at {@link Embedding}. An <em>inlet</em> is a spout
 * that the engine feeds, and an <em>outlet</em> a bolt that the engine drains; an {@link Island}
 * runs both, and what lies between them, in one engine instance.
 */
@NullMarked
package dev.landfall.internal.seam;

import org.jspecify.annotations.NullMarked;
