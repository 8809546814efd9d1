/** Runs each workload on each system in turn, checks its counts, and prints ratios. */
@NullMarked
package dev.landfall.benchmarks.internal.driver;

import org.jspecify.annotations.NullMarked;
