/**
 * Spouts and bolts that run inside an engine, do what a rule scripts, and write down what they see.
 */
@NullMarked
package dev.landfall.conformance.internal.probe;

import org.jspecify.annotations.NullMarked;
