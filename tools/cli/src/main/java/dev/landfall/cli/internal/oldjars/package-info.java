/**
 * Rewrites copies of jars that were built for an earlier Storm, and finds the link errors in any
 * jar. Start at {@link StagedJars}. {@link JarRewriter} applies each of the other rewriters in
 * turn, and {@link TopologyCode} searches the code that a topology can reach.
 */
@NullMarked
package dev.landfall.cli.internal.oldjars;

import org.jspecify.annotations.NullMarked;
