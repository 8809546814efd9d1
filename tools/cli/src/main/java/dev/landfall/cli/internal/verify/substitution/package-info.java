/** Finds what each component is, and puts stand-ins where a trial needs them. */
@NullMarked
package dev.landfall.cli.internal.verify.substitution;

import org.jspecify.annotations.NullMarked;
