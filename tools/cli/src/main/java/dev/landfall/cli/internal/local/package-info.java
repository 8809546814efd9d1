/** {@code landfall local}: runs a main with its topologies on an engine in this process. */
@NullMarked
package dev.landfall.cli.internal.local;

import org.jspecify.annotations.NullMarked;
