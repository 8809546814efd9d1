/** The forms in which a command prints its result. */
@NullMarked
package dev.landfall.cli.internal.report;

import org.jspecify.annotations.NullMarked;
