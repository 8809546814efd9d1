/** The parts with which an operator feeds native records to Storm code, and takes its tuples. */
@NullMarked
package dev.landfall.flink.internal.embedding;

import org.jspecify.annotations.NullMarked;
