/** Finds what each component is, and puts substitutes where a trial needs them. */
@NullMarked
package dev.landfall.cli.internal.verify.substitution;

import org.jspecify.annotations.NullMarked;
