/** Compares the traces of trials, each channel as closely as its routing allows. */
@NullMarked
package dev.landfall.cli.internal.verify.compare;

import org.jspecify.annotations.NullMarked;
