/**
 * Translates a plan into a Flink job, and carries batch records between its executors. Start at
 * {@link JobTranslator}.
 */
@NullMarked
package dev.landfall.flink.internal;

import org.jspecify.annotations.NullMarked;
