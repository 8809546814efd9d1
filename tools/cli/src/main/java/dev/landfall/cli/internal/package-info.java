/**
 * The {@code landfall} command. Its flags are the public surface; no class here is. Start at {@link
 * Landfall}, which hands each subcommand to the package of that name. The commands that run the
 * user's {@code main} share the package {@code program}.
 */
@NullMarked
package dev.landfall.cli.internal;

import org.jspecify.annotations.NullMarked;
