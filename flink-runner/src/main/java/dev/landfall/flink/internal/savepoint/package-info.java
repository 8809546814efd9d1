/** The form that Storm's state has in Flink's checkpoints and savepoints. */
@NullMarked
package dev.landfall.flink.internal.savepoint;

import org.jspecify.annotations.NullMarked;
