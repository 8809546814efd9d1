/** {@code landfall check}. */
@NullMarked
package dev.landfall.cli.internal.check;

import org.jspecify.annotations.NullMarked;
