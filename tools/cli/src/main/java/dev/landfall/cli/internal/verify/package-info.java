/**
 * {@code landfall verify}: records the spouts, replays that recording on Storm and on each engine,
 * and compares the tuples. A <em>trial</em> is one such run, in a JVM of its own. Start at {@code
 * Verification}.
 */
@NullMarked
package dev.landfall.cli.internal.verify;

import org.jspecify.annotations.NullMarked;
