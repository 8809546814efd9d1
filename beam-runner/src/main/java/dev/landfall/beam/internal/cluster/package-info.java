/** The transforms of a cluster job, which carry batch records between worker processes. */
@NullMarked
package dev.landfall.beam.internal.cluster;

import org.jspecify.annotations.NullMarked;
