/** Translates a plan into Beam transforms. Start at {@link PipelineTranslator}. */
@NullMarked
package dev.landfall.beam.internal.pipeline;

import org.jspecify.annotations.NullMarked;
