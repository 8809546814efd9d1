/** {@code landfall fleet}: checks many topologies, from a list or from a Storm cluster. */
@NullMarked
package dev.landfall.cli.internal.fleet;

import org.jspecify.annotations.NullMarked;
