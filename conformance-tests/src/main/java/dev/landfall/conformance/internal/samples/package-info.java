/**
 * What real Storm and the native programs in dist share: the records, and the groupings to put them
 * through.
 */
@NullMarked
package dev.landfall.conformance.internal.samples;

import org.jspecify.annotations.NullMarked;
