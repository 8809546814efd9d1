/**
 * Tracks tuple trees as Storm's acker does, by the XOR of their edge ids, but inside the spout's
 * executor. Start at {@link Ledger}.
 */
@NullMarked
package dev.landfall.internal.acking;

import org.jspecify.annotations.NullMarked;
