/** The word count as a Flink programmer would write it. */
@NullMarked
package dev.landfall.benchmarks.internal.rewrite;

import org.jspecify.annotations.NullMarked;
