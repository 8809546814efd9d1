/** Feeds Rows to Storm code, and takes its tuples as Rows. Start at {@link BridgeTransforms}. */
@NullMarked
package dev.landfall.beam.internal.embedding;

import org.jspecify.annotations.NullMarked;
