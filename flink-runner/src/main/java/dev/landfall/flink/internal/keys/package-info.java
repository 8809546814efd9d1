/** What lets Flink's own partitioners and keyed state follow Storm's choice of task. */
@NullMarked
package dev.landfall.flink.internal.keys;

import org.jspecify.annotations.NullMarked;
