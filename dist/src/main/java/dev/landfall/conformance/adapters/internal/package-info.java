/**
 * The native programs of the conformance suite. Each applies Storm's groupings to the sample
 * records through one engine's public API. Each main takes the engine's name and the directory of
 * the trace.
 */
@NullMarked
package dev.landfall.conformance.adapters.internal;

import org.jspecify.annotations.NullMarked;
