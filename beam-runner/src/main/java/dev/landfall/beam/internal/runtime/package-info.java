/**
 * What a pipeline's transforms share in one JVM. Beam may clone a transform, reorder its elements
 * and retry its bundles; an {@link ExecutorAdapter} hides all that from an executor.
 */
@NullMarked
package dev.landfall.beam.internal.runtime;

import org.jspecify.annotations.NullMarked;
