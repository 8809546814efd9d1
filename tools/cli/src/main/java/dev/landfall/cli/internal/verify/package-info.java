/**
 * {@code landfall verify}: records the spouts, replays that on Storm and on each engine, and
 * compares. Start at {@code Verification}.
 */
@NullMarked
package dev.landfall.cli.internal.verify;

import org.jspecify.annotations.NullMarked;
