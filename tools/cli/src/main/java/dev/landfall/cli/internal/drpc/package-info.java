/** {@code landfall drpc-client}. */
@NullMarked
package dev.landfall.cli.internal.drpc;

import org.jspecify.annotations.NullMarked;
