/** The {@code landfall} command. Its flags are the public surface; no class here is. */
@NullMarked
package dev.landfall.cli.internal;

import org.jspecify.annotations.NullMarked;
