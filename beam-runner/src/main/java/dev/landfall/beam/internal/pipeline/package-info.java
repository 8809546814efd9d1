/** Translates a plan into Beam transforms. Start at {@link Translator}. */
@NullMarked
package dev.landfall.beam.internal.pipeline;

import org.jspecify.annotations.NullMarked;
