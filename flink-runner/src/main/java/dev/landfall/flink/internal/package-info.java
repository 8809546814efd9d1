/**
 * Translates a plan into a Flink job, and carries parcels between its executors. Start at {@link
 * Translator}.
 */
@NullMarked
package dev.landfall.flink.internal;

import org.jspecify.annotations.NullMarked;
