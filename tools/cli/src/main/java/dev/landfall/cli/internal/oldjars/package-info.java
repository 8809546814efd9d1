/**
 * Rewrites copies of jars that were built for an earlier Storm, and refuses what cannot be mended.
 */
@NullMarked
package dev.landfall.cli.internal.oldjars;

import org.jspecify.annotations.NullMarked;
