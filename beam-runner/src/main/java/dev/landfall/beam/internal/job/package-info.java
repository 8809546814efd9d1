/** Sets a runner up for a plan, runs the pipeline and ends it. */
@NullMarked
package dev.landfall.beam.internal.job;

import org.jspecify.annotations.NullMarked;
