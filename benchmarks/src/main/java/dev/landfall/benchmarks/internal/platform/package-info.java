/** The systems that run a workload, each started afresh as processes. */
@NullMarked
package dev.landfall.benchmarks.internal.platform;

import org.jspecify.annotations.NullMarked;
