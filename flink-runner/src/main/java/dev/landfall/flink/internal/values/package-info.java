/** Maps Flink's records to Storm's values and back. */
@NullMarked
package dev.landfall.flink.internal.values;

import org.jspecify.annotations.NullMarked;
