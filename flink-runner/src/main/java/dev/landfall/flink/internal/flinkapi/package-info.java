/** Wraps the parts of Flink that the runner needs beyond the plain DataStream API. */
@NullMarked
package dev.landfall.flink.internal.flinkapi;

import org.jspecify.annotations.NullMarked;
