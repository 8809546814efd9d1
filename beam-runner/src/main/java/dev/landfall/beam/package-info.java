/** Storm on Beam, for programs that have their own {@code PipelineOptions}. */
@NullMarked
package dev.landfall.beam;

import org.jspecify.annotations.NullMarked;
