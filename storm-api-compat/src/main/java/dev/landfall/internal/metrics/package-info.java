/**
 * Counts what each task has received, emitted, acked and failed ({@link RunStats}), and reports
 * those counts and the user's own metrics ({@link MetricsReporter}).
 */
@NullMarked
package dev.landfall.internal.metrics;

import org.jspecify.annotations.NullMarked;
