/**
 * Sets up the class loaders. The system loader is the topology's, as under Storm: it has Storm,
 * storm-api-compat and the user's jar. The command line and each engine have a {@link
 * LibraryLoader} below it.
 */
@NullMarked
package dev.landfall.cli.internal.boot;

import org.jspecify.annotations.NullMarked;
